#pragma once

#include <cstdint>
#include <optional>

#include "engine/store/views.hpp"

namespace freshet {

/// One pass over the views, in the steps that the flow graph's nodes call. Each returns how many vectors it made.
///
///     word_vectors ─┬─► retrofit_words ───────────────────────┬─► finish
///                   └─► article_vectors ─► retrofit_articles ─┘
///
/// This one changes nothing. Its kinds are a refresh and a rebuild.
class ViewUpdate {
 public:
  virtual ~ViewUpdate() = default;

  virtual std::uint64_t word_vectors() { return 0; }
  virtual std::uint64_t retrofit_words() { return 0; }
  virtual std::uint64_t article_vectors() { return 0; }
  virtual std::uint64_t retrofit_articles() { return 0; }

  /// The new views; none if the old ones stand.
  virtual std::optional<Views> finish() { return std::nullopt; }

  /// The four steps, on the caller's thread.
  std::uint64_t run_steps() {
    std::uint64_t vectors = word_vectors();
    vectors += retrofit_words();
    vectors += article_vectors();
    return vectors + retrofit_articles();
  }
};

}  // namespace freshet
