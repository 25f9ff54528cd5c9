#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "apps/cli/batch_files.hpp"
#include "apps/cli/command.hpp"
#include "apps/questions/question.hpp"

namespace freshet::cli {

/// Declares the command of a question, with STORE and --json. Its arguments take their help from the question.
class QuestionCommand {
 public:
  using BatchReader = std::function<std::vector<BatchRow>(const std::string& path)>;

  enum class Source { kStore, kStoreOrVectors };

  QuestionCommand(Command& program, std::string_view question, Source source = Source::kStore);

  /// Parameters that are given by place. A batch or an option may stand for them.
  QuestionCommand& positionals(std::initializer_list<const char*> parameters);
  QuestionCommand& options(std::initializer_list<const char*> parameters);
  /// An option whose file takes the place of the positional arguments.
  QuestionCommand& batch(const std::string& option, const std::string& help, BatchReader reader);
  QuestionCommand& examples(std::initializer_list<const char*> lines);

 private:
  struct Call;

  const questions::Question& question_;
  Command command_;
  std::shared_ptr<Call> call_;
  std::vector<Argument> positionals_;
};

}  // namespace freshet::cli
