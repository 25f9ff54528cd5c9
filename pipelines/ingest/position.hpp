#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/flow/input_batch.hpp"
#include "operators/primitives/hash.hpp"
#include "pipelines/ingest/input_text.hpp"
#include "pipelines/ingest/job.hpp"

namespace freshet::input {

inline constexpr const char* kPositionBookmark = "ingest_position";

/// Stands for a job and the inputs that it has opened so far, as they were then.
class Trail {
 public:
  explicit Trail(const Job& job);

  void add(const Share& share);
  /// Empty if one of the inputs could change unnoticed, as a pipe can.
  std::string digest() const { return is_certain_ ? digester_.digest().hex() : ""; }

 private:
  Digester digester_;
  bool is_certain_ = true;
};

/// Where an unfinished ingest can go on.
struct Position {
  static std::optional<Position> find(const Bookmarks& bookmarks);
  /// The value of kPositionBookmark; empty, which erases it, if there is no trail.
  std::string bookmark() const;

  std::string trail;
  std::size_t share = 0;
  std::uint64_t member = 0;  ///< Of an archive.
  Place place;
  std::uint64_t line = 1;
};

}  // namespace freshet::input
