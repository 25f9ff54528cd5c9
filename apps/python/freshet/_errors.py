"""The library's errors, each of which is also the kind that Python would raise, and where its warnings go."""

import logging
from collections.abc import Iterable

from freshet._reference import OwnMembers

logger = logging.getLogger("freshet")


class Error(Exception, metaclass=OwnMembers):
    """The base of freshet's errors. The message names the cause and, where there is one, the remedy.

    Its `code`, such as "unknown_word", is for programs: docs/http.md lists them.
    """

    code = "failed"


class UsageError(Error, ValueError):
    """A call that cannot be right: an option out of range, or one that contradicts the store."""

    code = "usage"


class InputError(Error, ValueError):
    """A record or an input that is malformed, unreadable or past a limit."""

    code = "input"


class StoreError(Error, OSError):
    """A store that is missing, damaged, too new, held by another writer, or on a full disk."""

    code = "store"


class NotFound(Error, KeyError):
    """A word, title or id that the store cannot answer for. Its `suggestions` are spelt nearly the same."""

    code = "not_found"

    def __init__(self, message: str, suggestions: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.suggestions = list(suggestions)

    def __str__(self) -> str:
        return f"{self.args[0]}; did you mean {', '.join(self.suggestions)}?" if self.suggestions else str(self.args[0])
