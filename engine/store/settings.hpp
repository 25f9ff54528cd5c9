#pragma once

#include <cstdint>
#include <string>

#include "freshet/options.hpp"
#include "operators/primitives/hash.hpp"

namespace freshet {

/// What is fixed when a store is made.
struct Settings {
  std::string language = "en";
  std::string preset = "default";
  std::uint32_t window = 10;
  std::uint32_t slots = 8192;
  std::uint32_t dimensions = 300;
  std::uint32_t min_count = 5;
  /// As they were asked for. Only what they compiled to tells stores apart.
  std::string lemmas;
  std::string stop_words = "default";
  Digest compiled_language;

  Digest digest() const;
  /// The name of a setting that makes the two count differently.
  std::optional<std::string_view> difference_from(const Settings& other) const;
};

struct NewSettings {
  Settings settings;
  Blob compiled_language;
};

/// The settings of a new store. Throws UsageError for a value out of range.
NewSettings make_settings(const Options& options);

/// Throws UsageError if an option that is given contradicts the store.
void require_agreement(const Settings& settings, const Options& options);

}  // namespace freshet
