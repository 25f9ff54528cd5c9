#include "pipelines/ingest/position.hpp"

#include <fmt/format.h>

#include <sstream>

namespace freshet::input {

Trail::Trail(const Job& job) {
  const ReadOptions& reading = job.reading;
  digester_.add(
      fmt::format("{}/{} {} {}", job.shard.index, job.shard.count, job.strict, fmt::join(reading.namespaces, ",")));
  digester_.add(reading.format)
      .add(reading.wiki)
      .add(reading.id_field)
      .add(reading.title_field)
      .add(reading.links_field);
  for (const std::string& field : reading.text_fields) digester_.add(field);
}

void Trail::add(const Share& share) {
  const Input& input = share.input;
  digester_.add(input.kind == Input::Kind::kUrl ? input.location : input.path).add(input.version);
  digester_.add(fmt::format("{} {} {}", input.size.value_or(0), share.begin, share.end.value_or(0)));
  is_certain_ &= !input.version.empty();
}

std::optional<Position> Position::find(const Bookmarks& bookmarks) {
  const auto found = bookmarks.find(kPositionBookmark);
  if (found == bookmarks.end()) return std::nullopt;
  std::istringstream fields(found->second);
  Position position;
  fields >> position.trail >> position.share >> position.member >> position.place.offset >> position.place.skip >>
      position.line;
  return fields ? std::optional(position) : std::nullopt;
}

std::string Position::bookmark() const {
  return trail.empty() ? "" : fmt::format("{} {} {} {} {} {}", trail, share, member, place.offset, place.skip, line);
}

}  // namespace freshet::input
