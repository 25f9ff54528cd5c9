#include <fmt/core.h>
#include <pugixml.hpp>

#include <algorithm>
#include <array>

#include "operators/text/unicode.hpp"
#include "pipelines/lexicons/word_lists.hpp"

namespace freshet::lexicons {
namespace {

/// Pairs grow with its square. FrameNet's largest frames have a few hundred words.
constexpr std::size_t kMaxFrameWords = 2000;

/// FrameNet's index has 2 MB.
constexpr std::size_t kMaxFrameNetBytes = 256 << 20;

using Frames = std::map<std::string, std::set<std::string>>;

/// A lexical unit is named like "abandon.v" or "cut_(into).v".
std::string word_of(std::string_view unit) {
  std::string word(unit.substr(0, std::min(unit.rfind('.'), unit.find_first_of("(["))));
  std::ranges::replace(word, '_', ' ');
  return word.erase(word.find_last_not_of(' ') + 1);
}

Frames parse_frames(ByteSource& xml) {
  std::string text;
  for (std::array<char, 1 << 16> buffer; const std::size_t size = xml.read(buffer);) {
    text.append(buffer.data(), size);
    if (text.size() > kMaxFrameNetBytes) {
      xml.fail(fmt::format("it is past the limit of {} MiB", kMaxFrameNetBytes >> 20));
    }
  }
  pugi::xml_document document;
  if (const auto result = document.load_buffer(text.data(), text.size()); !result) {
    const std::string_view before = std::string_view(text).substr(0, static_cast<std::size_t>(result.offset));
    xml.fail(fmt::format("line {}: {}", 1 + std::ranges::count(before, '\n'), result.description()));
  }
  Frames frames;
  for (const pugi::xpath_node& found : document.select_nodes("//lu | //lexUnit")) {
    const pugi::xml_node unit = found.node();
    const char* const frame = unit.attribute("frameName").as_string(unit.parent().attribute("name").value());
    const std::string word = word_of(unit.attribute("name").value());
    if (!is_utf8(word) || !is_utf8(frame)) xml.fail("the XML is not UTF-8; save the file in that encoding");
    frames[frame].insert(word);
  }
  return frames;
}

}  // namespace

Neighbors read_framenet(ByteSource& xml) {
  const Frames frames = parse_frames(xml);
  if (frames.empty()) xml.fail("this XML has none of FrameNet's lexical units; give its luIndex.xml");
  Neighbors lexicon;
  for (const auto& [frame, words] : frames) {
    if (words.size() > kMaxFrameWords) {
      xml.fail(fmt::format("the frame '{}' is past the limit of {} words", frame, kMaxFrameWords));
    }
    for (const std::string& word : words) {
      lexicon[word].insert(words.begin(), words.end());
      lexicon[word].erase(word);
    }
  }
  return lexicon;
}

}  // namespace freshet::lexicons
