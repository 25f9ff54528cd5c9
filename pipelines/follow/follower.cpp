#include "pipelines/follow/follower.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <utility>

#include "operators/text/limits.hpp"
#include "pipelines/follow/stored_pages.hpp"

namespace freshet::follow {
namespace {

using namespace std::chrono_literals;

constexpr const char* kWikiBookmark = "follow.wiki";
/// The last --since, so that a restart of the same command does not go back to it.
constexpr const char* kSinceBookmark = "follow.since";
/// Present while the first reading is unfinished.
constexpr const char* kReadingBookmark = "follow.reading";

/// How often a position is worth an epoch of its own.
constexpr auto kHeartbeat = 10s;
/// For how long MediaWiki keeps recent changes, unless it is told otherwise.
constexpr std::chrono::days kUsualMemory{90};

struct Reading {
  std::string began;
  int space = 0;
  Parameters rest;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reading, began, space, rest)

std::string decimal(Time time) { return std::to_string(time.time_since_epoch().count()); }

bool is_page_id(const std::string& id) {
  return !id.empty() && id.find_first_not_of("0123456789") == std::string::npos;
}

}  // namespace

Time Follower::prepare(std::optional<Time> since) {
  const std::string& id = wiki_.site().id;
  const bool starts_anew = since && bookmark(kSinceBookmark) != decimal(*since);
  if (const std::string last = bookmark(kWikiBookmark); !last.empty() && last != id && !starts_anew) {
    throw UsageError(fmt::format(
        "the store follows the wiki '{}', and this is '{}'; if they are one, give a new --since", last, id));
  }
  // All changes until the present would be passed over.
  if (starts_anew && *since - kOverlap > api_.time()) {
    throw UsageError(fmt::format("--since is in the future: the wiki's time is {}", format_time(api_.time())));
  }

  const Info info = engine_.snapshot().info();
  const bool is_new = info.articles == 0 && info.redirects == 0 && !info.source_time;
  if (is_new || !bookmark(kReadingBookmark).empty()) read_whole_wiki();

  if (starts_anew) {
    submit({}, {{kSinceBookmark, decimal(*since)}, {kSourceTimeBookmark, decimal(*since)}});
    engine_.publish();
  }
  if (const auto time = engine_.snapshot().info().source_time) return Time(std::chrono::seconds(*time));
  session_.report(fmt::format("the store's input had no date, so going back {} days; --since can say when it was taken",
                              kUsualMemory.count()));
  return api_.time() - kUsualMemory;
}

std::string Follower::bookmark(const char* name) const { return engine_.bookmarks()[name]; }

// Changes made meanwhile, such as a move to a title that has been passed, are caught by following from its beginning.
void Follower::read_whole_wiki() {
  const std::string mark = bookmark(kReadingBookmark);
  Reading reading = mark.empty() ? Reading{format_time(api_.time())} : nlohmann::json::parse(mark).get<Reading>();
  session_.report("reading every page of the wiki first");
  for (const int space : wiki_.namespaces()) {
    if (space < reading.space) continue;
    if (space > reading.space) reading = {reading.began, space};
    do {
      Wiki::Listing listing = wiki_.list(space, reading.rest);
      reading.rest = std::move(listing.rest);
      if (reading.rest.empty()) ++reading.space;
      submit(std::move(listing.pages), {{kReadingBookmark, nlohmann::json(reading).dump()}});
    } while (!reading.rest.empty());
  }
  submit({}, {{kReadingBookmark, ""}, {kSourceTimeBookmark, decimal(parse_time(reading.began))}});
  const Info info = engine_.finish(session_.stop).info();
  session_.report(fmt::format("read {} articles and {} redirects", info.articles, info.redirects));
}

void Follower::follow(Feed& feed) {
  News news;
  do {
    news = feed.next();
    apply(news);
  } while (!news.last);
  engine_.finish(session_.stop);
}

void Follower::apply(const News& news) {
  std::vector<Change> changes = last_changes_of_followed_titles(news);
  if (changes.empty() && committed_ && news.time - *committed_ < kHeartbeat && !news.last) return;

  Bookmarks position = news.bookmarks;
  position[kSourceTimeBookmark] = decimal(news.time);
  for (auto waited = 0s;; ++waited) {
    std::vector<Article> records = present_state(changes);
    keep_those_not_shown_yet(changes, records);
    const bool done = changes.empty() || waited == kMaxLag;
    submit(std::move(records), done ? position : Bookmarks());
    engine_.publish();  // The next present_state() looks at the store.
    if (done) break;
    session_.sleep(1s);
  }
  committed_ = news.time;
}

std::vector<Change> Follower::last_changes_of_followed_titles(const News& news) {
  std::set<std::string_view> titles;
  std::vector<Change> changes;
  for (auto change = news.changes.rbegin(); change != news.changes.rend(); ++change) {
    const int space = change->space ? *change->space : wiki_.site().titles.resolve(change->title).namespace_id;
    if (wiki_.namespaces().contains(space) && titles.insert(change->title).second) changes.push_back(*change);
  }
  return changes;
}

// A page cannot leave a title without a change that names that title. So it is enough to fetch the titles, and then
// whichever pages the store had there that did not turn up.
std::vector<Article> Follower::present_state(const std::vector<Change>& changes) {
  const Snapshot snapshot = engine_.snapshot();
  std::set<std::string> titles, displaced;
  std::vector<Article> records;
  for (const Change& change : changes) {
    titles.insert(change.title);
    for (StoredPage& page : stored_under(snapshot, change.title, wiki_.site().titles.case_sensitive())) {
      // Redirects that a dump listed with an article would go with it, so they become records of their own.
      titles.insert(page.redirects.begin(), page.redirects.end());
      titles.insert(page.title);
      if (is_page_id(page.id)) {
        displaced.insert(page.id);
      } else {
        records.push_back({.id = page.id, .title = page.title, .deleted = true, .case_sensitive_titles = true});
      }
    }
  }

  for (Article& page : wiki_.pages_titled(titles)) {
    displaced.erase(page.id);
    records.push_back(std::move(page));
  }
  std::ranges::move(wiki_.pages_with_ids(displaced), std::back_inserter(records));
  return records;
}

// The API answers from replicas, which may be up to kMaxLag behind.
void Follower::keep_those_not_shown_yet(std::vector<Change>& changes, const std::vector<Article>& records) const {
  std::map<std::string_view, std::uint64_t> revisions;
  for (const Article& record : records) revisions[record.title] = record.revision;
  std::erase_if(changes, [&](const Change& change) {
    const std::uint64_t revision = revisions[change.title];
    const bool shown = change.deleted ? revision == 0 : revision >= change.least_revision;
    return shown || api_.time() - change.time > kMaxLag;
  });
}

void Follower::submit(std::vector<Article> records, Bookmarks bookmarks) {
  std::erase_if(records, [&](const Article& record) {
    try {
      validate(record);
      return false;
    } catch (const InputError& error) {
      session_.report(fmt::format("skipped page {}: {}", record.id, error.what()));
      return true;
    }
  });
  std::size_t bytes = 0;
  for (const Article& record : records) bytes += record.text.size();
  bookmarks[kWikiBookmark] = wiki_.site().id;
  engine_.submit({.bytes = bytes,
                  .parse = [held = std::move(records)]() mutable { return std::move(held); },
                  .bookmarks = std::move(bookmarks),
                  .authoritative = true});
}

}  // namespace freshet::follow
