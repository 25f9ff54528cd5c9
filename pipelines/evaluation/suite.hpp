#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pipelines/evaluation/score.hpp"
#include "pipelines/evaluation/subject.hpp"
#include "pipelines/evaluation/substitution_items.hpp"
#include "pipelines/evaluation/test_file.hpp"

namespace freshet::evaluation {

/// The files of one call. Any file of a set stands for the whole set, whose other files are looked for among those
/// given and then beside it.
class Suite {
 public:
  Suite(std::span<const std::string> paths, const std::optional<std::string>& task);

  /// In the order given.
  const TestFile& file(std::size_t index) const { return files_[index]; }

  Score score(const TestFile& file, const Subject& subject);
  Score score(const TestFile& file, const Answers& answers);

 private:
  /// The files that make up a task. The first is the one that has the right answers.
  using Set = std::vector<const TestFile*>;

  Set set_of(const TestFile& file);
  Set sentiment_splits(const TestFile& file);
  /// The given file of that kind whose name is most like this one's, or else the first such of the `siblings`.
  const TestFile* partner(const TestFile& file, Kind kind, std::initializer_list<std::string> siblings);
  /// The file of that name in the same folder, if there is one.
  const TestFile* sibling(const TestFile& file, const std::string& name);

  std::deque<TestFile> files_;  ///< Those given, then the siblings that were read.
  std::size_t given_;
  std::map<Set, Score> scores_;
};

}  // namespace freshet::evaluation
