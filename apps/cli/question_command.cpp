#include "apps/cli/question_command.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <optional>

#include "apps/cli/replies.hpp"
#include "apps/cli/word_list.hpp"
#include "apps/questions/answers.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/export/vector_reader.hpp"

namespace freshet::cli {

using questions::Arguments;
using questions::Parameter;
using questions::Question;

/// What the command line said.
struct QuestionCommand::Call {
  Arguments arguments(const Question& question) const;
  void run(const Question& question) const;
  void ask_vectors_file(const Arguments& given) const;

  Source source = Source::kStore;
  std::string store;
  bool json = false;
  std::map<std::string, std::optional<std::string>> values;
  std::map<std::string, bool> flags;
  std::optional<std::string> batch_file;
  BatchReader read_batch;
};

Arguments QuestionCommand::Call::arguments(const Question& question) const {
  Arguments given;
  for (const auto& [name, value] : values) {
    if (!value) continue;
    const bool is_list = question.find_parameter(name)->kind == Parameter::Kind::kTexts;
    for (std::string& text : is_list ? read_word_list(*value) : std::vector{*value}) given.add(name, std::move(text));
  }
  for (const auto& [name, is_set] : flags) {
    if (is_set) given.add(name, "true");
  }
  return given;
}

void QuestionCommand::Call::run(const Question& question) const {
  const Arguments given = arguments(question);
  for (const Parameter& parameter : question.parameters) {
    if (batch_file || !parameter.required || given.has(parameter.name)) continue;
    throw UsageError(fmt::format("{} is required; see `freshet {} --help`", to_upper(parameter.name), question.name));
  }
  const bool is_file = store == "-" || (std::filesystem::exists(store) && !std::filesystem::is_directory(store));
  if (source == Source::kStoreOrVectors && is_file) return ask_vectors_file(given);
  const Snapshot snapshot = Snapshot::open(store);
  if (batch_file) return print_batch(question, snapshot, read_batch(*batch_file), given, json);
  print_answer(question, snapshot, given, json);
}

void QuestionCommand::Call::ask_vectors_file(const Arguments& given) const {
  if (given.has("space") || given.has("pos") || batch_file) {
    throw UsageError("--space, --pos and --words need a store, not a vectors file");
  }
  const WordQuery query = questions::word_query(given);
  print_words(vectors::neighbors(vectors::read_vectors(store).vectors, given.text("word"), query), json);
}

QuestionCommand::QuestionCommand(Command& program, std::string_view question, Source source)
    : question_(*questions::find_question(question)),
      command_(program.subcommand(question_.name, question_.summary)),
      call_(std::make_shared<Call>(Call{.source = source})) {
  const char* const help = source == Source::kStore ? "The store's folder." : "A store's folder, or a vectors file.";
  command_.option("STORE", &call_->store, help).required();
  command_.flag("--json", &call_->json, "Print JSON.");
  command_.run([call = call_, &asked = question_] { call->run(asked); });
}

QuestionCommand& QuestionCommand::positionals(std::initializer_list<const char*> parameters) {
  for (const char* name : parameters) {
    const Parameter& parameter = *question_.find_parameter(name);
    positionals_.push_back(command_.option(to_upper(name), &call_->values[name], parameter.help));
    if (parameter.required) positionals_.back().required();
  }
  return *this;
}

QuestionCommand& QuestionCommand::options(std::initializer_list<const char*> parameters) {
  for (const std::string name : parameters) {
    const Parameter& parameter = *question_.find_parameter(name);
    const std::string option = (name.size() == 1 ? "-" : "--") + name;
    if (parameter.kind == Parameter::Kind::kFlag) {
      command_.flag(option, &call_->flags[name], parameter.help);
    } else {
      const bool is_list = parameter.kind == Parameter::Kind::kTexts;
      command_.option(option, &call_->values[name], parameter.help)
          .value_name(is_list ? "FILE" : to_upper(name))
          .one_of(parameter.choices);
    }
  }
  return *this;
}

QuestionCommand& QuestionCommand::batch(const std::string& option, const std::string& help, BatchReader reader) {
  call_->read_batch = std::move(reader);
  Argument file = command_.option(option, &call_->batch_file, help).value_name("FILE");
  for (Argument& positional : positionals_) file.excludes(positional.required(false));
  return *this;
}

QuestionCommand& QuestionCommand::examples(std::initializer_list<const char*> lines) {
  command_.examples(lines);
  return *this;
}

}  // namespace freshet::cli
