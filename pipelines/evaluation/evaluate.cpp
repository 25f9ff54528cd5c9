#include "freshet/evaluate.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>

#include "freshet/errors.hpp"
#include "pipelines/evaluation/substitution_items.hpp"
#include "pipelines/evaluation/tasks.hpp"

namespace freshet::evaluation {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 3> kSplits = {"test", "train", "dev"};

std::string name_of(const TestFile& file) { return fs::path(file.table.name).filename(); }

std::string with_extension(const TestFile& file, const char* extension) {
  return fs::path(name_of(file)).replace_extension(extension);
}

const TestFile* require_partner(const TestFile* partner, const TestFile& file, const std::string& what) {
  if (partner == nullptr) throw InputError(file.table.name + ": give the file of " + what + " as well");
  return partner;
}

std::vector<Item> items_of(std::span<const TestFile* const> set) {
  const TestFile& key = *set.front();
  std::vector<Item> items =
      key.kind == Kind::kSubstitutionItems ? read_json_items(key.table) : read_gold_items(key.table);
  if (set.size() > 1) add_xml_sentences(items, set[1]->table);
  return items;
}

TestScore score_set(std::span<const TestFile* const> set, const Subject& subject) {
  const TestFile& key = *set.front();
  switch (key.kind) {
    case Kind::kWordPairs:
      return score_similarity(subject, key.table, key.names);
    case Kind::kContextPairs:
      return score_contexts(subject, key.table);
    case Kind::kChoices:
      return score_choice(subject, key.table);
    case Kind::kAnalogies:
      return score_analogies(subject, key.table);
    case Kind::kLabelledSentences:
      return score_sentiment(subject, set[1]->table, set[2]->table, key.table);
    case Kind::kDocumentRatings:
      return score_documents(subject, key.table, set[1]->table);
    default:
      return score_substitution(subject, items_of(set));
  }
}

/// The files of one call, and those that belong with them.
class Suite {
 public:
  /// The files that make up a task. The first is the one that has the right answers.
  using Set = std::vector<const TestFile*>;

  Suite(std::span<const std::string> paths, std::string_view task) : given_(paths.size()) {
    for (const std::string& path : paths) {
      LineReader lines(path);
      files_.push_back(read_test_file(lines, task));
    }
  }

  /// One for each file that was given. A set is scored once.
  std::vector<TestScore> scores(const std::function<TestScore(const Set&)>& score) {
    std::map<Set, TestScore> known;
    std::vector<TestScore> results;
    for (std::size_t i = 0; i < given_; ++i) {
      const Set set = set_of(files_[i]);
      if (!known.contains(set)) known.emplace(set, score(set));
      results.emplace_back(known.at(set)).task = task_of(files_[i].kind);
    }
    return results;
  }

 private:
  Set set_of(const TestFile& file) {
    const std::string stem = name_of(file).substr(0, name_of(file).find('.'));
    switch (file.kind) {
      case Kind::kLabelledSentences:
        return sentiment_splits(file);
      case Kind::kDocumentRatings:
        return {&file,
                require_partner(partner(file, Kind::kDocuments, {stem + ".txt", "lee.cor"}), file, "the documents")};
      case Kind::kDocuments: {
        const TestFile* ratings = partner(file, Kind::kDocumentRatings, {stem + ".pairs.tsv", "similarities0-1.txt"});
        return {require_partner(ratings, file, "these documents' ratings"), &file};
      }
      case Kind::kSubstitutionSentences:
        return {require_partner(partner(file, Kind::kSubstitutionGold, {with_extension(file, ".gold")}), file,
                                "gold answers"),
                &file};
      case Kind::kSubstitutionGold:
        if (const TestFile* xml = partner(file, Kind::kSubstitutionSentences, {with_extension(file, ".xml")})) {
          return {&file, xml};
        }
        return {&file};
      default:
        return {&file};
    }
  }

  Set sentiment_splits(const TestFile& file) {
    const std::string name = name_of(file);
    for (const std::string_view own : kSplits) {
      const std::size_t at = name.rfind(own);
      if (at == name.npos) continue;
      Set set;
      for (const std::string_view split : kSplits) {
        const TestFile* found = sibling(file, std::string(name).replace(at, own.size(), split));
        if (found != nullptr && found->kind == file.kind) set.push_back(found);
      }
      if (set.size() == kSplits.size()) return set;
    }
    Set given;
    for (std::size_t i = 0; i < given_; ++i) {
      if (files_[i].kind == file.kind) given.push_back(&files_[i]);
    }
    if (given.size() == kSplits.size()) return {given[2], given[0], given[1]};
    throw InputError(
        file.table.name +
        ": sentiment takes three files; name them alike but for train, dev and test, or give them in that order");
  }

  /// The given file of that kind whose name is most like this one's, or else the first such of the `siblings`.
  const TestFile* partner(const TestFile& file, Kind kind, std::initializer_list<std::string> siblings) {
    const auto likeness = [&](const TestFile* other) {
      return std::ranges::mismatch(file.table.name, other->table.name).in1 - file.table.name.begin();
    };
    const TestFile* best = nullptr;
    for (std::size_t i = 0; i < given_; ++i) {
      if (files_[i].kind == kind && (best == nullptr || likeness(&files_[i]) > likeness(best))) best = &files_[i];
    }
    for (const std::string& name : siblings) {
      if (best != nullptr) break;
      if (const TestFile* found = sibling(file, name); found != nullptr && found->kind == kind) best = found;
    }
    return best;
  }

  /// The file of that name in the same folder, if there is one.
  const TestFile* sibling(const TestFile& file, const std::string& name) {
    const std::string path = fs::path(file.table.name).replace_filename(name);
    const auto known = std::ranges::find(files_, path, [](const TestFile& other) { return other.table.name; });
    if (known != files_.end()) return &*known;
    if (!fs::is_regular_file(path)) return nullptr;
    LineReader lines(path);
    return &files_.emplace_back(read_test_file(lines));
  }

  std::deque<TestFile> files_;  ///< Those given, then the siblings that were read.
  std::size_t given_;
};

std::vector<TestScore> score_files(const Subject& subject, std::span<const std::string> files, std::string_view task) {
  return Suite(files, task).scores([&](const Suite::Set& set) { return score_set(set, subject); });
}

}  // namespace
}  // namespace freshet::evaluation

namespace freshet {

std::vector<TestScore> evaluate(const Snapshot& snapshot, const std::vector<std::string>& files,
                                const EvaluationOptions& options) {
  using namespace evaluation;
  const Snapshot store = options.stop.stop_possible() ? snapshot.until(options.stop) : snapshot;
  std::vector<std::string> others = files;
  std::erase_if(others, [](const std::string& file) { return find_collection(file).has_value(); });
  std::vector<TestScore> scores = score_files(*store_subject(store, options), others, options.task);
  for (auto file = files.begin(); file != files.end(); ++file) {
    if (const auto collection = find_collection(*file)) {
      scores.insert(scores.begin() + (file - files.begin()), score_search(store, *collection));
    }
  }
  return scores;
}

std::vector<TestScore> evaluate(const KeyedVectors& vectors, const std::vector<std::string>& files,
                                const EvaluationOptions& options) {
  for (const std::string& file : files) {
    if (evaluation::find_collection(file)) throw UsageError(file + " tests search, which needs a store of its corpus");
  }
  return evaluation::score_files(*evaluation::file_subject(vectors, options.stop), files, options.task);
}

std::vector<TestScore> evaluate_answers(const std::string& answers, const std::vector<std::string>& files) {
  using namespace evaluation;
  const Answers guesses = read_answers(tables::read_table(answers));
  return Suite(files, {}).scores([&](const Suite::Set& set) {
    if (task_of(set.front()->kind) != task_of(Kind::kSubstitutionGold)) {
      throw UsageError(set.front()->table.name +
                       " is no substitution task, which is all that `answers` can be scored on");
    }
    return score_answers(items_of(set), guesses);
  });
}

}  // namespace freshet
