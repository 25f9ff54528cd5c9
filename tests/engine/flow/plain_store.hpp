#pragma once

#include "freshet/options.hpp"

namespace freshet {

/// A store that counts every word as it is written, and is quick to make.
inline Options plain_options() {
  return {.language = "it",
          .lemmas = "none",
          .stop_words = "none",
          .window = 3,
          .slots = 64,
          .dimensions = 16,
          .min_count = 2};
}

}  // namespace freshet
