#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "pipelines/formats/format.hpp"
#include "pipelines/ingest/input_text.hpp"

namespace freshet::input {

/// The UTF-8 text of one file, or of one member of an archive, with its format.
class Document {
 public:
  /// `origin` is what `bytes` reads, unless that is a member. Throws UnknownFormat, or InputError.
  Document(std::unique_ptr<Lookahead> bytes, InputText* origin, const std::string& path, const ReadOptions& options);

  /// Null if the document is blank.
  const std::shared_ptr<const Format>& format() const noexcept { return format_; }
  ByteSource& text() noexcept { return *text_; }

  /// Whether records can be found from any of its stored bytes.
  bool can_split() const noexcept { return origin_ != nullptr && format_ && !format_->terminator().empty(); }
  /// A place between two records soon after a stored byte, the same for whoever asks. Nothing for the end.
  std::optional<Place> boundary_after(std::uint64_t offset) const;

  /// Leaves out what is before and after two places. It must come before the text is read.
  void confine(Place from, std::optional<Place> to);
  /// The place that `size` bytes of text() lead to. Each call is for a later one.
  Place place_after(std::uint64_t size);

 private:
  std::unique_ptr<Lookahead> text_;
  InputText* origin_ = nullptr;  ///< Null unless it can seek.
  std::uint64_t start_ = 0;      ///< The position of the first byte of text().
  std::shared_ptr<const Format> format_;
};

}  // namespace freshet::input
