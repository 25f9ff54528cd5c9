#include <expat.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <new>

#include "pipelines/lexicons/formats.hpp"

namespace freshet::lexicons {
namespace {

/// Pairs grow with its square. FrameNet's largest frames have a few hundred words.
constexpr std::size_t kMaxFrameWords = 2000;

struct Frames {
  std::string current;
  std::map<std::string, std::set<std::string>> words;
};

std::string_view attribute(const XML_Char** attributes, std::string_view name) {
  for (; *attributes != nullptr; attributes += 2) {
    if (name == attributes[0]) return attributes[1];
  }
  return {};
}

/// A lexical unit is named like "abandon.v" or "cut_(into).v".
std::string word_of(std::string_view unit) {
  std::string word(unit.substr(0, std::min(unit.rfind('.'), unit.find_first_of("(["))));
  std::ranges::replace(word, '_', ' ');
  return word.erase(word.find_last_not_of(' ') + 1);
}

void on_element(void* data, const XML_Char* tag, const XML_Char** attributes) {
  auto& frames = *static_cast<Frames*>(data);
  const std::string_view element = tag;
  if (element == "frame") frames.current = attribute(attributes, "name");
  if (element == "lu") frames.current = attribute(attributes, "frameName");
  if (element == "lu" || element == "lexUnit") {
    frames.words[frames.current].insert(word_of(attribute(attributes, "name")));
  }
}

Frames parse_frames(ByteSource& xml) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate(nullptr), XML_ParserFree);
  if (!parser) throw std::bad_alloc();
  Frames frames;
  XML_SetUserData(parser.get(), &frames);
  XML_SetStartElementHandler(parser.get(), on_element);
  std::array<char, 1 << 16> buffer;
  for (bool last = false; !last;) {
    const std::size_t size = xml.read_fully(buffer);
    last = size < buffer.size();
    if (XML_Parse(parser.get(), buffer.data(), static_cast<int>(size), last ? 1 : 0) == XML_STATUS_ERROR) {
      xml.fail(fmt::format("line {}: {}", XML_GetCurrentLineNumber(parser.get()),
                           XML_ErrorString(XML_GetErrorCode(parser.get()))));
    }
  }
  return frames;
}

}  // namespace

Neighbors read_framenet(ByteSource& xml) {
  const Frames frames = parse_frames(xml);
  if (frames.words.empty()) xml.fail("this XML has none of FrameNet's lexical units; give its luIndex.xml");
  Neighbors lexicon;
  for (const auto& [frame, words] : frames.words) {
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
