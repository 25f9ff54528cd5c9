#include <fmt/core.h>
#include <libstemmer.h>

#include <memory>
#include <new>

#include "freshet/errors.hpp"
#include "operators/language/languages.hpp"

namespace freshet {
namespace {

using Stemmer = std::unique_ptr<sb_stemmer, decltype([](sb_stemmer* stemmer) { sb_stemmer_delete(stemmer); })>;

Stemmer new_stemmer(std::string_view language) {
  return Stemmer(sb_stemmer_new(std::string(language).c_str(), "UTF_8"));
}

}  // namespace

bool has_stemmer(std::string_view language) { return new_stemmer(language) != nullptr; }

std::string stem(std::string_view language, std::string_view word) {
  // A stemmer works in a buffer of its own, so each thread keeps the one that it used last.
  thread_local std::string last_language;
  thread_local Stemmer stemmer;
  if (!stemmer || last_language != language) {
    stemmer = new_stemmer(language);
    last_language = language;
    if (!stemmer) throw Error(fmt::format("this build of libstemmer has no stemmer for '{}'", language));
  }
  const sb_symbol* result =
      sb_stemmer_stem(stemmer.get(), reinterpret_cast<const sb_symbol*>(word.data()), static_cast<int>(word.size()));
  if (result == nullptr) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(result), static_cast<std::size_t>(sb_stemmer_length(stemmer.get()))};
}

}  // namespace freshet
