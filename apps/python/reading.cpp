// Snapshots and files of vectors. Every question goes through the catalogue, so none is named here.

#include <nlohmann/json.hpp>
#include <oneapi/tbb/parallel_for.h>

#include "apps/python/conversion.hpp"
#include "apps/questions/question.hpp"
#include "freshet/evaluate.hpp"
#include "freshet/export.hpp"

namespace freshet::python {
namespace {

using namespace py::literals;
using questions::Arguments;
using questions::Json;
using questions::Parameter;
using questions::Question;

void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Error("the call was stopped", ErrorCode::kStopped);
}

const Question& require_question(std::string_view name) {
  if (const Question* question = questions::find_question(name)) return *question;
  throw UsageError(fmt::format("\"{}\" is no question", name));
}

Arguments::Value value_of(std::string_view name, py::handle value) {
  if (py::isinstance<py::str>(value)) return {std::string(to_utf8(value))};
  if (PyIndex_Check(value.ptr()) != 0 && !py::isinstance<py::iterable>(value)) {
    return {py::str(py::int_(py::reinterpret_borrow<py::object>(value))), Arguments::Value::Kind::kNumber};
  }
  if (is_uuid(value)) return {py::str(value)};
  throw py::type_error(fmt::format("{} must be a str or an int, not {}{}", name, Py_TYPE(value.ptr())->tp_name,
                                   py::isinstance<py::iterable>(value) ? "; batch() asks many questions" : ""));
}

bool takes_several(const Parameter& parameter) {
  return parameter.kind == Parameter::Kind::kTexts || parameter.kind == Parameter::Kind::kRepeated;
}

Arguments arguments_of(const Question& question, const py::dict& given) {
  Arguments arguments;
  for (const auto& [key, value] : given) {
    if (value.is_none()) continue;
    const std::string_view name = to_utf8(key);
    const Parameter* const parameter = question.find_parameter(name);
    if (parameter == nullptr) {
      arguments.add(name, "");  // The question refuses it, and says what it takes.
    } else if (parameter->kind == Parameter::Kind::kFlag) {
      if (value.cast<bool>()) arguments.add(name, "true");
    } else if (takes_several(*parameter) && !py::isinstance<py::str>(value)) {
      for (const py::handle item : value) arguments.add(name, value_of(name, item));
    } else {
      arguments.add(name, value_of(name, value));
    }
  }
  return arguments;
}

py::object ask_one(const Snapshot& snapshot, std::string_view name, const py::dict& given) {
  const Question& question = require_question(name);
  const Arguments arguments = arguments_of(question, given);
  return to_python(without_gil([&] { return ask(question, snapshot.until(exiting.get_token()), arguments); }));
}

py::object ask_all(const Snapshot& snapshot, std::string_view name, const py::list& given) {
  const Question& question = require_question(name);
  std::vector<Arguments> rows;
  for (const py::handle row : given) rows.push_back(arguments_of(question, row.cast<py::dict>()));
  std::vector<Json> answers(rows.size());
  interruptibly([&](const std::stop_token& stop) {
    const Snapshot stoppable = snapshot.until(stop);
    tbb::parallel_for(std::size_t{0}, rows.size(), [&](std::size_t i) {
      throw_if_stopped(stop);
      answers[i] = ask_in_batch(question, stoppable, rows[i]);
    });
  });
  return to_python(Json(std::move(answers)));
}

/// For each question, whether each of its parameters is positional.
py::dict describe_questions() {
  py::dict all;
  for (const Question& question : questions::all_questions()) {
    py::dict parameters;
    for (const Parameter& parameter : question.parameters) {
      parameters[to_str(parameter.name)] = parameter.place == Parameter::Place::kPositional;
    }
    all[to_str(question.name)] = parameters;
  }
  return all;
}

/// A tuple holds the texts, since no other thread can take one out of it.
void embed_texts(const Snapshot& snapshot, const py::tuple& texts, const py::buffer& array,
                 std::string_view space_name) {
  // Ctrl-C is looked for after each part, which takes about a second.
  constexpr std::size_t kPartBytes = 32 << 20;
  const auto space = questions::named<WordSpace>(space_name);
  const py::buffer_info matrix = array.request(/*writable=*/true);
  std::span<float> rows(static_cast<float*>(matrix.ptr), matrix.size);
  for (std::size_t next = 0; next < texts.size();) {
    std::vector<std::string_view> part;
    for (std::size_t bytes = 0; next < texts.size() && bytes < kPartBytes; ++next) {
      PyObject* const text = PyTuple_GET_ITEM(texts.ptr(), next);
      if (!PyUnicode_Check(text)) {
        throw py::type_error(fmt::format("text {} is {}, not str", next, Py_TYPE(text)->tp_name));
      }
      bytes += part.emplace_back(to_utf8(text)).size();
    }
    const std::size_t size = part.size() * matrix.shape.at(1);
    without_gil([&] { embed(snapshot, part, rows.first(size), space); });
    rows = rows.subspan(size);
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
}

ExportOptions export_options(ExportKind kind, const py::dict& given) {
  ExportOptions options;
  Keywords keywords(given);
  if (kind == ExportKind::kArticles) {
    keywords.take("space", options.article_space).take("titles", options.titles);
  } else if (kind == ExportKind::kWords) {
    keywords.take("space", options.word_space).take("block", options.blocked).take("forms", options.forms);
    keywords.take("phrases", options.phrases);
  } else if (kind == ExportKind::kSynonyms) {
    keywords.take("space", options.word_space).take("block", options.blocked);
    keywords.take("min_score", options.min_score).take("n", options.nearest).take("phrases", options.phrases);
  }
  if (kind == ExportKind::kWords || kind == ExportKind::kArticles) {
    keywords.take("format", options.format).take("after", options.after);
  }
  keywords.finish();
  return options;
}

/// Calls `work(snapshot, options)` so that Ctrl-C ends it.
auto run_export(const Snapshot& snapshot, ExportOptions options, const auto& work) {
  return interruptibly([&](const std::stop_token& stop) {
    options.on_progress = [&](std::uint64_t /*done*/, std::uint64_t /*total*/) { throw_if_stopped(stop); };
    return work(snapshot.until(stop), options);
  });
}

py::dict export_to_file(const Snapshot& snapshot, std::string_view what, const std::string& path,
                        const py::dict& given) {
  const auto kind = questions::named<ExportKind>(what);
  const auto write = [&](const Snapshot& source, const ExportOptions& options) {
    return export_file(source, kind, path, options);
  };
  const auto [rows, removed, full] = run_export(snapshot, export_options(kind, given), write);
  return py::dict("epoch"_a = snapshot.epoch(), "basis"_a = snapshot.info().basis, "rows"_a = rows,
                  "removed"_a = removed, "full"_a = full);
}

template <ExportKind kKind, auto kExport>
py::tuple export_to_memory(const Snapshot& snapshot, const py::dict& given) {
  return to_python(run_export(snapshot, export_options(kKind, given), kExport));
}

py::list describe_lexicons(const Snapshot& snapshot) {
  py::list rows;
  for (const auto& [name, weight, words, edges] : snapshot.lexicons()) {
    rows.append(to_python({{"name", name}, {"weight", weight}, {"words", words}, {"edges", edges}}));
  }
  return rows;
}

/// The source is a snapshot, or the path of a file of vectors or of answers.
py::list score_source(const py::object& source, const std::vector<std::string>& files, const py::dict& given) {
  EvaluationOptions options;
  bool is_answers = false;
  Keywords keywords(given);
  keywords.take("task", options.task);
  std::vector<TestScore> scores;
  if (py::isinstance<Snapshot>(source)) {
    keywords.take("space", options.space).take("method", options.method);
    keywords.take("guess", options.guess).take("hide_sentence", options.hide_sentence).finish();
    scores = interruptibly([&, snapshot = source.cast<Snapshot>()](const std::stop_token& stop) {
      options.stop = stop;
      return evaluate(snapshot, files, options);
    });
  } else {
    keywords.take("answers", is_answers).finish();
    scores = interruptibly([&, path = source.cast<std::string>()](const std::stop_token& stop) {
      options.stop = stop;
      return is_answers ? evaluate_answers(path, files) : evaluate(read_vectors(path), files, options);
    });
  }
  py::list rows;
  for (const TestScore& score : scores) {
    const py::dict row("task"_a = score.task, "score"_a = score.score, "covered"_a = score.covered,
                       "total"_a = score.total);
    for (const auto& [name, value] : score.details) row[to_str(name)] = value;
    rows.append(row);
  }
  return rows;
}

py::dict retrofit_vectors(const std::string& input, const std::vector<std::string>& lexicons, const std::string& output,
                          const py::dict& given) {
  RetrofitOptions options;
  Keywords keywords(given);
  keywords.take("alpha", options.alpha).take("beta", options.beta).take("sweeps", options.sweeps);
  keywords.take("format", options.format).finish();
  const auto [words, moved, edges] = without_gil([&] { return retrofit_file(input, lexicons, output, options); });
  return py::dict("words"_a = words, "moved"_a = moved, "edges"_a = edges);
}

}  // namespace

void bind_reading(py::module_& module) {
  const py::call_guard<GilRelease> released;
  py::class_<Snapshot>(module, "Snapshot")
      .def("latest", &Snapshot::latest, released)
      .def("epoch", &Snapshot::epoch)
      .def("check", &Snapshot::check, released)
      .def("common_words", &Snapshot::common_words, released)
      .def("lexicons", describe_lexicons)
      .def("ask", ask_one)
      .def("ask_all", ask_all)
      .def("embed", embed_texts)
      .def("export_file", export_to_file)
      .def("export_words", export_to_memory<ExportKind::kWords, export_words>)
      .def("export_articles", export_to_memory<ExportKind::kArticles, export_articles>);
  module.def("open", [](const std::string& folder) { return without_gil([&] { return Snapshot::open(folder); }); });
  module.def("questions", describe_questions);
  module.def("evaluate", score_source);
  module.def("retrofit", retrofit_vectors);
  module.def("read_vectors",
             [](const std::string& path) { return to_python(without_gil([&] { return read_vectors(path); })); });
}

}  // namespace freshet::python
