#include "engine/store/settings.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "engine/language/compile.hpp"
#include "freshet/errors.hpp"
#include "operators/language/languages.hpp"
#include "operators/random_index.hpp"

namespace freshet {
namespace {

constexpr std::uint32_t kMinSlots = 2;
constexpr std::uint32_t kMaxDimensions = 1024;

void require_within(std::string_view name, std::uint32_t value, std::uint32_t least, std::uint32_t most) {
  if (value < least || value > most) {
    throw UsageError(fmt::format("{} must be from {} to {}, not {}", name, least, most, value));
  }
}

[[noreturn]] void contradicted(std::string_view name, const auto& stored, const auto& asked) {
  throw UsageError(
      fmt::format("this store was made with {} {}, not {}; another setting needs a new store", name, stored, asked));
}

template <class T>
void require_same(std::string_view name, const T& stored, const std::optional<T>& asked) {
  if (asked && *asked != stored) contradicted(name, stored, *asked);
}

Digest digest_of(const Blob& compiled_language) { return Digester().add(compiled_language).digest(); }

}  // namespace

Digest Settings::digest() const {
  const std::array numbers{window, slots, dimensions, min_count};
  return Digester()
      .add("settings")
      .add(preset)
      .add(object_bytes(numbers))
      .add(object_bytes(compiled_language))
      .digest();
}

std::optional<std::string_view> Settings::difference_from(const Settings& other) const {
  if (language != other.language) return "language";
  if (preset != other.preset) return "preset";
  if (window != other.window) return "window";
  if (slots != other.slots) return "slots";
  if (dimensions != other.dimensions) return "dimensions";
  if (min_count != other.min_count) return "min-count";
  if (compiled_language != other.compiled_language) return "lemmas or stop words";
  return std::nullopt;
}

NewSettings make_settings(const Options& options) {
  Settings settings;
  settings.preset = options.preset.value_or(settings.preset);
  if (settings.preset != "default" && settings.preset != "esa" && settings.preset != "pucci") {
    throw UsageError(fmt::format("there is no preset \"{}\"; use default, esa or pucci", settings.preset));
  }
  settings.window = options.window.value_or(settings.preset == "pucci" ? Options::kSentence : settings.window);
  settings.slots = options.slots.value_or(settings.slots);
  settings.dimensions = options.dimensions.value_or(settings.dimensions);
  settings.min_count = options.min_count.value_or(settings.min_count);
  if (settings.window != Options::kSentence) require_within("window", settings.window, 1, kMaxWindow);
  require_within("slots", settings.slots, kMinSlots, kMaxSlots);
  require_within("dimensions", settings.dimensions, 1, kMaxDimensions);
  require_within("min-count", settings.min_count, 1, ~0U);

  settings.language = primary_language(options.language.value_or(settings.language));
  settings.lemmas = options.lemmas.value_or(default_lemmas(settings.language));
  settings.stop_words = options.stop_words.value_or(settings.stop_words);
  Blob compiled = compile_language(settings.language, settings.lemmas, settings.stop_words);
  settings.compiled_language = digest_of(compiled);
  return {std::move(settings), std::move(compiled)};
}

void require_agreement(const Settings& settings, const Options& options) {
  require_same("preset", settings.preset, options.preset);
  require_same("window", settings.window, options.window);
  require_same("slots", settings.slots, options.slots);
  require_same("dimensions", settings.dimensions, options.dimensions);
  require_same("min-count", settings.min_count, options.min_count);
  if (options.language && primary_language(*options.language) != settings.language) {
    contradicted("language", settings.language, *options.language);
  }

  const std::string lemmas = options.lemmas.value_or(settings.lemmas);
  const std::string stop_words = options.stop_words.value_or(settings.stop_words);
  // A built-in name stands for what the store compiled, even if this release would compile something else.
  const auto names_a_file = [](const auto& option) { return option && std::filesystem::is_regular_file(*option); };
  const bool same_names = lemmas == settings.lemmas && stop_words == settings.stop_words;
  if (same_names && !names_a_file(options.lemmas) && !names_a_file(options.stop_words)) return;
  if (digest_of(compile_language(settings.language, lemmas, stop_words)) != settings.compiled_language) {
    contradicted("the lemmas and stop words that were then in", settings.lemmas + " and " + settings.stop_words,
                 "those in " + lemmas + " and " + stop_words);
  }
}

}  // namespace freshet
