#include "pipelines/follow/feed.hpp"

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "freshet/errors.hpp"
#include "pipelines/formats/timestamp.hpp"

namespace freshet::mediawiki {
namespace {

using nlohmann::json;

Change change_of(std::string title, std::optional<int> space, Time time) {
  std::ranges::replace(title, '_', ' ');
  return {std::move(title), space, time};
}

/// The member of an object that may be absent, null or, as PHP writes an empty one, an array.
const json& member(const json& object, const char* name) {
  static const json kAbsent;
  const auto found = object.find(name);
  return found == object.end() ? kAbsent : *found;
}

std::uint64_t revision_of(const json& number) { return number.is_number_unsigned() ? number.get<std::uint64_t>() : 0; }

Notice read_page_change(const json& event, Time time) {
  const json& page = event.at("page");
  Change change = change_of(page.at("page_title"), integer_of<int>(page.at("namespace_id")), time);
  change.deleted = member(event, "page_change_kind") == "delete";
  if (!change.deleted) change.least_revision = revision_of(member(member(event, "revision"), "rev_id"));

  Notice notice{event.at("wiki_id"), time, {change}};
  // The prior state lists only what differs.
  if (const json& prior = member(member(event, "prior_state"), "page"); prior.contains("page_title")) {
    const int space = integer_of<int>(prior.value("namespace_id", json(*change.space)));
    notice.changes.push_back(change_of(prior["page_title"], space, time));
  }
  return notice;
}

Notice read_recent_change(const json& event, Time time) {
  Notice notice{event.at("wiki"), time, {}};
  const json& type = event.at("type");
  if (type != "edit" && type != "new" && type != "log") return notice;

  Change change = change_of(event.at("title"), integer_of<int>(event.at("namespace")), time);
  change.least_revision = revision_of(member(member(event, "revision"), "new"));
  change.deleted = member(event, "log_type") == "delete" && member(event, "log_action") == "delete";
  notice.changes.push_back(change);
  for (const char* name : {"target", "dest"}) {
    const json& other = member(member(event, "log_params"), name);
    if (other.is_string()) notice.changes.push_back(change_of(other, std::nullopt, time));
  }
  return notice;
}

}  // namespace

Time parse_time(std::string_view text) {
  const auto seconds = input::parse_timestamp(text);
  if (!seconds) throw InputError(fmt::format("\"{}\" is not a time such as 2026-01-31 or 2026-01-31T12:00:00Z", text));
  return Time(std::chrono::seconds(*seconds));
}

std::string format_time(Time time) { return fmt::format("{:%FT%TZ}", fmt::gmtime(time.time_since_epoch().count())); }

Notice read_row(const json& row) {
  Notice notice{.time = parse_time(row.at("timestamp").get<std::string>())};
  if (!row.contains("title")) return notice;  // Hidden by an administrator.

  Change change = change_of(row["title"], integer_of<int>(row.at("ns")), notice.time);
  if (row.at("type") != "log") change.least_revision = revision_of(member(row, "revid"));
  change.deleted = member(row, "logtype") == "delete" && member(row, "logaction") == "delete";
  notice.changes.push_back(change);

  const json& details = member(row, "logparams");
  if (details.contains("target_title")) {
    notice.changes.push_back(change_of(details["target_title"], integer_of<int>(details.at("target_ns")), notice.time));
    notice.changes.back().least_revision = revision_of(member(row, "revid"));
  }
  // Where a merge of histories went.
  if (details.contains("dest_title")) {
    notice.changes.push_back(change_of(details["dest_title"], integer_of<int>(details.at("dest_ns")), notice.time));
  }
  return notice;
}

Notice read_event(std::string_view data) try {
  const json event = json::parse(data);
  const json& meta = event.at("meta");
  const Time time = parse_time(meta.at("dt").get<std::string>());
  Notice notice{.time = time, .is_canary = member(meta, "domain") == "canary"};
  if (!notice.is_canary) {
    notice = event.contains("page") ? read_page_change(event, time) : read_recent_change(event, time);
  }
  notice.topic = meta.value("topic", "");
  return notice;
} catch (const json::exception& error) {
  throw InputError(error.what());
}

}  // namespace freshet::mediawiki
