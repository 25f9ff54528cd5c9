#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/io/delimited_text.hpp"

namespace freshet::evaluation {

/// What a file holds. Some tasks take several files.
enum class Kind {
  kWordPairs,
  kContextPairs,
  kChoices,
  kAnalogies,
  kLabelledSentences,
  kDocumentRatings,
  kDocuments,
  kSubstitutionItems,
  kSubstitutionGold,
  kSubstitutionSentences,
};

struct TestFile {
  Kind kind = Kind::kWordPairs;
  tables::Table table;             ///< Without its heading, and never empty.
  std::vector<std::string> names;  ///< Of the columns, if it had a header.
};

/// Tells the kind by content, unless `task` names it. Throws InputError if it is none of them.
TestFile read_test_file(LineReader& lines, std::string_view task = {});

std::string task_of(Kind kind);

}  // namespace freshet::evaluation
