#pragma once

#include <simdjson.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace freshet::input {

/// A place in a parsed record, which may be empty. Null counts as empty. A value of the wrong type is an InputError
/// that names its field.
class JsonValue {
 public:
  using Visitor = std::function<void(const JsonValue&)>;

  JsonValue() = default;
  JsonValue(simdjson::dom::element element, std::string_view name);

  explicit operator bool() const noexcept { return element_.has_value(); }
  bool is_object() const { return element_ && element_->is_object(); }
  bool is_array() const { return element_ && element_->is_array(); }
  bool is_string() const { return element_ && element_->is_string(); }
  bool is_integer() const { return element_ && (element_->is_int64() || element_->is_uint64()); }
  std::string_view name() const noexcept { return name_; }

  /// The field of that name in any letter case. Empty if there is none, or if this is no object.
  JsonValue operator[](std::string_view key) const;

  // Each gives nothing, 0 or false for an empty value.
  std::string_view string() const;
  /// A string, or a whole number in decimal.
  std::string label() const;
  /// From a number or a string of digits.
  std::uint64_t whole_number() const;
  double number() const;
  /// Also as a table has it: 0 or 1, or a word.
  bool boolean() const;

  /// Visits an array's elements, or else the value itself.
  void each(const Visitor& visit) const;
  /// Visits an object's values, which bear the names of their keys.
  void each_field(const Visitor& visit) const;
  /// Visits what is at a path such as "sections.0.body". It goes into every element of an array that it does not index.
  void each_at(std::string_view path, const Visitor& visit) const;

 private:
  [[noreturn]] void fail(std::string_view expected) const;

  std::optional<simdjson::dom::element> element_;
  std::string_view name_;
};

}  // namespace freshet::input
