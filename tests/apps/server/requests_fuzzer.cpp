// What a client can send: the target of a request, a JSON body, and a sentence with a marked word.

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "apps/questions/arguments.hpp"
#include "apps/server/message.hpp"
#include "operators/text/unicode.hpp"

namespace freshet {
namespace {

using questions::Arguments;

void require(bool holds) {
  if (!holds) std::abort();
}

void unless_refused(const auto& attempt) {
  try {
    attempt();
  } catch (const Error&) {
    return;
  }
}

void check_marked(const MarkedText& marked) {
  require(marked.start < marked.end && marked.end <= marked.text.size());
  require(is_utf8(std::string_view(marked.text).substr(marked.start, marked.end - marked.start)));
}

void check_sentence(std::string_view text) {
  if (const auto marked = questions::parse_marked(text)) {
    require(marked->text.size() + 2 == text.size());
    check_marked(*marked);
  }
}

void read_every_way(const Arguments& arguments) {
  for (const std::string_view name : arguments.names()) {
    unless_refused([&] { check_sentence(arguments.text(name)); });
    unless_refused([&] { require(!arguments.texts(name).empty()); });
    unless_refused([&] { arguments.number(name); });
    unless_refused([&] { arguments.flag(name); });
  }
  unless_refused([&] {
    check_marked(questions::mark_bytes(arguments.text("text"), arguments.number("start"), arguments.number("end")));
  });
}

}  // namespace
}  // namespace freshet

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace freshet;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  unless_refused([&] {
    const server::Target target = server::Target::parse(input);
    require(target.path.starts_with('/') && target.path.size() <= size);
    read_every_way(target.query);
  });
  unless_refused([&] {
    for (const auto& row : questions::parse_json_arguments(input, 8).rows) read_every_way(row);
  });
  if (is_utf8(input)) check_sentence(input);
  return 0;
}
