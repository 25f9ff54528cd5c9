#pragma once

#include <cstdint>
#include <span>

#include "engine/storage/table.hpp"
#include "operators/index/text_index.hpp"

namespace freshet {

/// The postings are the file's table 0, by WordId. These sections follow it.
enum class SegmentSection : std::uint64_t { kRows = section_of(1, TablePart::kShape), kForms, kTerms, kContexts };

/// A file of texts with their index, as TextIndex describes them.
class Segment {
 public:
  explicit Segment(SharedFile file);

  const SharedFile& file() const { return file_; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(rows_.size() / sizeof(TextRow) - 1); }

  /// The row, and the next, where its data end.
  std::span<const TextRow> bounds(std::uint32_t row) const { return rows_.items<TextRow>(row, 2); }
  const TextRow& row(std::uint32_t row) const { return rows_.items<TextRow>(row, 1)[0]; }

  Bytes forms(std::uint32_t row) const;
  Bytes terms(std::uint32_t row) const;
  std::span<const Context> contexts(std::uint32_t row) const {
    const auto ends = bounds(row);
    return contexts_.items<Context>(ends[0].contexts, ends[1].contexts - ends[0].contexts);
  }
  const Table& postings() const { return postings_; }

  /// About the bytes that the rows [begin, end) take up.
  std::uint64_t weight(std::uint32_t begin, std::uint32_t end) const;

  /// Checks all of the file.
  TextIndexView view() const;

 private:
  SharedFile file_;
  Section rows_;
  Section forms_;
  Section terms_;
  Section contexts_;
  Table postings_;
};

}  // namespace freshet
