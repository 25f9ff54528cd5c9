#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "apps/python/gil.hpp"
#include "apps/questions/json.hpp"
#include "apps/questions/names.hpp"
#include "freshet/vectors.hpp"

namespace freshet::python {

/// Numbers that NumPy views through the buffer protocol, and keeps alive. That needs none of NumPy's headers, so one
/// build serves all of its versions.
struct Floats {
  std::vector<float> values;
};

/// Bytes that are not UTF-8 become U+FFFD.
py::str to_str(std::string_view text);
/// Valid for as long as the str lives.
std::string_view to_utf8(py::handle text);
py::object to_array(std::vector<float> values);
/// Dicts and lists, but for a member "vector", which becomes an array.
py::object to_python(const questions::Json& json);
/// The labels, and an array with a row for each.
py::tuple to_python(KeyedVectors vectors);

/// Calls a function of Python's. Any thread may call, copy or destroy it, and it never throws.
std::function<void(std::string_view)> warning_handler(const py::function& warn);

bool is_uuid(py::handle value);

/// Keyword arguments, which are taken into the fields of the library's options. None leaves a field as it is.
class Keywords {
 public:
  explicit Keywords(const py::dict& given) : left_(given.attr("copy")()) {}

  template <class Field>
  Keywords& take(const char* name, Field& field) {
    const py::object value = left_.attr("pop")(name, py::none());
    try {
      if (!value.is_none()) assign(value, field);
    } catch (const py::cast_error&) {
      throw py::type_error(fmt::format("{} cannot be {:.80}", name, to_utf8(py::repr(value))));
    }
    return *this;
  }

  /// Raises TypeError if one has not been taken.
  void finish() const;

 private:
  template <class Field>
  static void assign(py::handle value, Field& field) {
    if constexpr (std::is_enum_v<Field>) {
      field = questions::named<Field>(value.cast<std::string>());
    } else {
      field = value.cast<Field>();
    }
  }

  template <class Field>
  static void assign(py::handle value, std::optional<Field>& field) {
    assign(value, field.emplace());
  }

  /// Also from a path, and from a whole number or a UUID, as an id often is.
  static void assign(py::handle value, std::string& field);
  /// From any iterable, or from one str.
  static void assign(py::handle value, std::vector<std::string>& field);

  py::dict left_;
};

// Each of these adds its part to the module.
void bind_reading(py::module_& module);
void bind_writing(py::module_& module);

}  // namespace freshet::python
