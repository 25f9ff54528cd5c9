#include "pipelines/formats/json_value.hpp"

#include <fmt/core.h>

#include <cmath>

#include "freshet/errors.hpp"
#include "operators/text/scanning.hpp"
#include "pipelines/formats/csv.hpp"
#include "pipelines/formats/format.hpp"

namespace freshet::input {
namespace {

/// Up to here a double holds every whole number. pandas writes 12.0 in a column that has gaps.
constexpr double kMaxExactDouble = 0x1p53;

}  // namespace

JsonValue::JsonValue(simdjson::dom::element element, std::string_view name) : name_(name) {
  if (!element.is_null()) element_ = element;
}

JsonValue JsonValue::operator[](std::string_view key) const {
  simdjson::dom::element field;
  const bool found = is_object() && (element_->at_key(key).get(field) == simdjson::SUCCESS ||
                                     element_->at_key_case_insensitive(key).get(field) == simdjson::SUCCESS);
  return found ? JsonValue(field, key) : JsonValue();
}

std::string_view JsonValue::string() const {
  std::string_view text;
  if (element_ && element_->get(text) != simdjson::SUCCESS) fail("a string");
  return text;
}

std::string JsonValue::label() const {
  if (!element_ || is_string()) return std::string(string());
  if (element_->is_uint64()) return std::to_string(element_->get_uint64().value_unsafe());
  if (element_->is_int64()) return std::to_string(element_->get_int64().value_unsafe());
  double number = 0;
  if (element_->get(number) != simdjson::SUCCESS || number != std::trunc(number) ||
      std::abs(number) > kMaxExactDouble) {
    fail("a string or a whole number");
  }
  return std::to_string(static_cast<std::int64_t>(number));
}

std::uint64_t JsonValue::whole_number() const {
  if (!element_) return 0;
  if (element_->is_uint64()) return element_->get_uint64().value_unsafe();
  if (!is_string() && !element_->is_number()) fail("a whole number");
  return input::whole_number(label(), fmt::format("\"{}\"", name_));
}

double JsonValue::number() const {
  double value = 0;
  if (element_ && element_->get(value) != simdjson::SUCCESS) fail("a number");
  return value;
}

bool JsonValue::boolean() const {
  if (!element_) return false;
  if (element_->is_bool()) return element_->get_bool().value_unsafe();
  return csv::is_true(is_string() ? std::string(string()) : simdjson::minify(*element_), name_);
}

void JsonValue::each(const Visitor& visit) const {
  simdjson::dom::array array;
  if (!element_) return;
  if (element_->get(array) != simdjson::SUCCESS) return visit(*this);
  for (const simdjson::dom::element element : array) {
    if (!element.is_null()) visit({element, name_});
  }
}

void JsonValue::each_field(const Visitor& visit) const {
  simdjson::dom::object object;
  if (!element_ || element_->get(object) != simdjson::SUCCESS) return;
  for (const auto [key, element] : object) visit({element, key});
}

void JsonValue::each_at(std::string_view path, const Visitor& visit) const {
  if (path.empty()) {
    return each([&](const JsonValue& value) {
      if (value.is_array()) return value.each_at({}, visit);
      visit(value);
    });
  }
  // A key may itself hold dots, as in a flattened table.
  if (const JsonValue whole = (*this)[path]) return whole.each_at({}, visit);
  const std::string_view step = path.substr(0, path.find('.'));
  const std::string_view rest = path.substr(std::min(step.size() + 1, path.size()));
  if (is_object()) return (*this)[step].each_at(rest, visit);
  if (!is_array()) return;
  const auto index = to_number<std::size_t>(step);
  if (!index) return each([&](const JsonValue& value) { value.each_at(path, visit); });
  if (simdjson::dom::element element; element_->at(*index).get(element) == simdjson::SUCCESS) {
    JsonValue(element, name_).each_at(rest, visit);
  }
}

void JsonValue::fail(std::string_view expected) const {
  throw InputError(fmt::format("\"{}\" must be {}", name_, expected));
}

}  // namespace freshet::input
