#include "apps/python/conversion.hpp"

#include <nlohmann/json.hpp>

#include <array>
#include <charconv>

namespace freshet::python {
namespace {

/// The number that JSON would print: 0.1, and not 0.10000000149011612.
double widened(float number) {
  std::array<char, 32> digits{};
  double wide = 0;
  std::from_chars(digits.begin(), std::to_chars(digits.begin(), digits.end(), number).ptr, wide);
  return wide;
}

}  // namespace

py::str to_str(std::string_view text) {
  PyObject* const decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace");
  if (decoded == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(decoded);
}

std::string_view to_utf8(py::handle text) {
  Py_ssize_t size = 0;
  const char* const bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (bytes == nullptr) throw py::error_already_set();
  return {bytes, static_cast<std::size_t>(size)};
}

py::object to_array(std::vector<float> values) {
  return py::module_::import("numpy").attr("asarray")(Floats{std::move(values)});
}

py::object to_python(const questions::Json& json) {
  if (json.is_string()) return to_str(json.get_ref<const std::string&>());
  if (json.is_boolean()) return py::bool_(json.get<bool>());
  if (json.is_number_float()) return py::float_(widened(json.get<float>()));
  if (json.is_number_unsigned()) return py::int_(json.get<std::uint64_t>());
  if (json.is_number()) return py::int_(json.get<std::int64_t>());
  if (json.is_null()) return py::none();
  if (json.is_array()) {
    py::list items;
    for (const questions::Json& item : json) items.append(to_python(item));
    return items;
  }
  py::dict members;
  for (const auto& [name, member] : json.get_ref<const questions::Json::object_t&>()) {
    const bool is_vector = name == "vector" && member.is_array();
    members[to_str(name)] = is_vector ? to_array(member.get<std::vector<float>>()) : to_python(member);
  }
  return members;
}

py::tuple to_python(KeyedVectors vectors) {
  py::list labels;
  for (const std::string& label : vectors.words) labels.append(to_str(label));
  return py::make_tuple(labels, to_array(std::move(vectors.values)).attr("reshape")(labels.size(), vectors.dimensions));
}

std::function<void(std::string_view)> warning_handler(const py::function& warn) {
  const std::shared_ptr<py::function> shared(new py::function(warn),
                                             [](const py::function* last) { with_gil([&] { delete last; }); });
  return [shared](std::string_view message) {
    with_gil([&] {
      try {
        (*shared)(to_str(message));
      } catch (py::error_already_set& error) {
        error.discard_as_unraisable(*shared);
      }
    });
  };
}

bool is_uuid(py::handle value) {
  return !py::isinstance<py::str>(value) && py::isinstance(value, py::module_::import("uuid").attr("UUID"));
}

void Keywords::finish() const {
  if (left_.empty()) return;
  throw py::type_error(fmt::format("unexpected keyword argument '{}'", to_utf8(left_.begin()->first)));
}

void Keywords::assign(py::handle value, std::string& field) {
  if ((PyIndex_Check(value.ptr()) != 0 && !PyBool_Check(value.ptr())) || is_uuid(value)) {
    field = to_utf8(py::str(value));
  } else if (py::hasattr(value, "__fspath__")) {
    field = py::module_::import("os").attr("fsencode")(value).cast<std::string>();
  } else {
    field = value.cast<std::string>();
  }
}

void Keywords::assign(py::handle value, std::vector<std::string>& field) {
  field.clear();
  if (py::isinstance<py::str>(value) || !py::isinstance<py::iterable>(value)) {
    return assign(value, field.emplace_back());
  }
  for (const py::handle item : value) assign(item, field.emplace_back());
}

}  // namespace freshet::python
