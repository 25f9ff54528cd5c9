"""What makes help(freshet) a reference."""

import inspect
import re
import textwrap
import typing
from typing import Any


def _paragraph(heading: str, types: dict[str, object]) -> str:
    """Names with their types, which go without their modules."""
    listed = (f"{name}: {inspect.formatannotation(kind)}" for name, kind in types.items())
    words = (re.sub(r"(\w+\.)+", "", entry).replace(" ", "\N{NO-BREAK SPACE}") for entry in listed)
    return textwrap.fill(f"{heading}: {', '.join(words)}.", 108).replace("\N{NO-BREAK SPACE}", " ")


def _append(described: Any, paragraph: str) -> None:
    described.__doc__ = f"{inspect.cleandoc(described.__doc__ or '')}\n\n{paragraph}".lstrip()


class OwnMembers(type):
    """help() would repeat the methods of dict, list or Exception for each class. It lists what dir() gives."""

    def __dir__(cls) -> list[str]:
        return [name for name, member in vars(cls).items() if callable(member) and not name.startswith("_")]


def document(public: Any) -> None:
    """Adds the fields and the options that only its annotations have to the docstring of a class or a function."""
    if isinstance(public, OwnMembers):
        if fields := inspect.get_annotations(public):
            _append(public, _paragraph("Fields", fields))
        return
    function = vars(public).get("__init__", public)
    for options in typing.get_args(inspect.get_annotations(function, eval_str=True).get("options")):
        _append(function, _paragraph("Options", options.__annotations__))
