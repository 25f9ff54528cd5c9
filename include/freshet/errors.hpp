#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace freshet {

/// The base of freshet's exceptions. The message names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A call that cannot be right: an option out of range, or one that contradicts the store.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// An article or an input file that is malformed, unreadable or past a limit.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A store that is missing, damaged, too new, held by another writer, or on a full disk.
class StoreError : public Error {
 public:
  using Error::Error;
};

/// A word, title or id that the store cannot answer for.
class NotFound : public Error {
 public:
  explicit NotFound(const std::string& message, std::vector<std::string> suggestions = {})
      : Error(message), suggestions_(std::move(suggestions)) {}

  /// Known words or titles that are spelt nearly the same, best first.
  const std::vector<std::string>& suggestions() const noexcept { return suggestions_; }

 private:
  std::vector<std::string> suggestions_;
};

}  // namespace freshet
