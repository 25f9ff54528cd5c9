#include "freshet/follow.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "engine/flow/engine.hpp"
#include "engine/store/page_url.hpp"
#include "engine/store/state.hpp"
#include "operators/text/limits.hpp"
#include "operators/text/scanning.hpp"
#include "operators/text/titles.hpp"
#include "pipelines/follow/event_stream.hpp"
#include "pipelines/follow/wiki.hpp"
#include "pipelines/formats/format.hpp"
#include "pipelines/formats/origin.hpp"
#include "pipelines/formats/timestamp.hpp"

namespace freshet::mediawiki {
namespace {

using namespace std::chrono_literals;

/// The last --since, so that a restart of the same command does not go back to it.
constexpr const char* kSinceBookmark = "follow.since";
/// Present while the first reading is unfinished.
constexpr const char* kReadingBookmark = "follow.reading";

/// How often a position is worth an epoch of its own.
constexpr auto kHeartbeat = 10s;
/// For how long MediaWiki keeps recent changes, unless it is told otherwise.
constexpr std::chrono::days kUsualMemory{90};
/// A dump is written over hours or days, so its newest revision is later than the moment that its first pages show.
constexpr std::chrono::days kLongestDump{3};

/// How far the first reading of the whole wiki has come.
struct Reading {
  std::string began;
  int space = 0;
  Parameters rest;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reading, began, space, rest)

std::string decimal(Time time) { return std::to_string(time.time_since_epoch().count()); }

/// Says that the store reflects the wiki up to exactly that moment.
Bookmarks position_at(Time time, Bookmarks others) {
  others[kSourceTimeBookmark] = decimal(time);
  others[input::kEstimatedTimeBookmark] = "no";
  return others;
}

struct StoredPage {
  std::string id;  ///< Empty if the record has none.
  std::string title;
  std::vector<std::string> redirects;  ///< Those that it lists.
};

/// Every record that has the title, or lists it as a redirect.
std::vector<StoredPage> stored_under(const Snapshot& snapshot, std::string_view title, bool case_sensitive) {
  const Catalogue& catalogue = State::of(snapshot).catalogue;
  const auto titles = catalogue.titles();
  const std::optional<TitleId> known = titles.find(normalize_title(title, case_sensitive));
  if (!known) return {};

  std::vector<StoredPage> pages;
  for (const ArticleId id : catalogue.table(CatalogueTable::kClaims).paired_with<ArticleId>(raw(*known))) {
    StoredPage& page = pages.emplace_back();
    page.id = catalogue.given_id(id);
    page.title = catalogue.title_of(catalogue.record(id).value());
    for (const TitleId alias : catalogue.aliases(id)) page.redirects.emplace_back(titles.text(alias));
  }
  return pages;
}

/// The revision for a page's deletion, which the wiki gives none: one that the stored page loses to, so that a dump
/// from before the deletion does not bring it back.
std::uint64_t revision_of_deletion(const Catalogue& catalogue, const Article& deletion) {
  const auto id = catalogue.keys().find(deletion.id.empty() ? key_of_title(deletion.title) : key_of_id(deletion.id));
  const std::optional<Record> stored = id ? catalogue.record(*id) : std::nullopt;
  if (!stored) return 0;
  return stored->kind == RecordKind::kTombstone ? stored->revision : stored->revision + 1;
}

/// Keeps a store equal to a wiki.
class Follower {
 public:
  Follower(Engine& engine, ActionApi& api, Wiki& wiki, Session session, std::vector<std::string> tags)
      : engine_(engine), api_(api), wiki_(wiki), session_(std::move(session)), tags_(std::move(tags)) {}

  /// Fills an empty store with the whole wiki, or finishes doing so. Returns the moment from which to follow: `since`,
  /// the first time that it is given, or else where the store stands. Throws UsageError if it is of another wiki,
  /// or if `since` is yet to come.
  Time prepare(std::optional<Time> since) {
    const SiteInfo& site = wiki_.site();  // Its reply tells the wiki's time too.
    const bool starts_anew = since && bookmark(kSinceBookmark) != decimal(*since);
    if (!starts_anew) require_same_wiki(site);
    // All changes until the present would be passed over.
    if (starts_anew && *since - kOverlap > api_.time()) {
      throw UsageError(fmt::format("`since` is in the future: the wiki's time is {}", format_time(api_.time())));
    }

    const Info info = engine_.snapshot().info();
    const bool is_new = info.articles == 0 && info.redirects == 0 && !info.source_time;
    if (is_new || !bookmark(kReadingBookmark).empty()) read_whole_wiki();

    if (starts_anew) {
      submit({}, position_at(*since, {{kSinceBookmark, decimal(*since)}}));
      engine_.publish();
    }
    if (const auto time = engine_.snapshot().info().source_time) {
      // A merged store, and one from freshet 1.0, does not say where its time is from.
      const std::string estimated = bookmark(input::kEstimatedTimeBookmark);
      const bool is_exact = estimated.empty() ? !bookmark(input::kFollowedWikiBookmark).empty() : estimated == "no";
      return Time(std::chrono::seconds(*time)) - (is_exact ? std::chrono::days(0) : kLongestDump);
    }
    session_.report(
        fmt::format("the store's input had no date, so going back {} days; `since` can say when it was taken",
                    kUsualMemory.count()));
    return api_.time() - kUsualMemory;
  }

  /// Brings every page that the feed names to its present state, and commits its position with them, until it ends.
  void follow(ChangeFeed& feed) {
    News news;
    do {
      news = feed.next();
      apply(news);
    } while (!news.last);
    engine_.finish(session_.client.stop);
  }

 private:
  /// Empty if there is none.
  std::string bookmark(const char* name) const { return engine_.bookmarks()[name]; }

  // Another wiki's pages would replace the store's by their ids.
  void require_same_wiki(const SiteInfo& site) const {
    const auto refuse = [](const std::string& stored, const std::string& given) {
      throw UsageError(fmt::format(
          "the store follows the wiki '{}', and this is '{}'; if they are one, give a new `since`", stored, given));
    };
    if (const std::string last = bookmark(input::kFollowedWikiBookmark); !last.empty()) {
      if (last != site.id) refuse(last, site.id);
      return;
    }
    // A dump's name for its wiki need not be the API's, so addresses are compared.
    const auto dumped = input::WikiIdentity::of({}, bookmark(kPageUrlBookmark));
    const auto given = input::WikiIdentity::of({}, site.page_url);
    if (given.differs_from(dumped)) refuse(dumped.name(), given.name());
  }

  // Changes made meanwhile, such as a move to a title that has been passed, are caught by following from its beginning.
  void read_whole_wiki() {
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
    submit({}, position_at(parse_time(reading.began), {{kReadingBookmark, ""}}));
    const Info info = engine_.finish(session_.client.stop).info();
    session_.report(fmt::format("read {} articles and {} redirects", info.articles, info.redirects));
  }

  void apply(const News& news) {
    std::vector<Change> changes = last_changes_of_followed_titles(news);
    if (changes.empty() && committed_ && news.time - *committed_ < kHeartbeat && !news.last) return;

    const Bookmarks position = position_at(news.time, news.bookmarks);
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

  std::vector<Change> last_changes_of_followed_titles(const News& news) {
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
  std::vector<Article> present_state(const std::vector<Change>& changes) {
    const Snapshot snapshot = engine_.snapshot();
    std::set<std::string> titles, displaced;
    std::vector<Article> records;
    for (const Change& change : changes) {
      titles.insert(change.title);
      for (StoredPage& page : stored_under(snapshot, change.title, wiki_.site().titles.case_sensitive())) {
        // Redirects that a dump listed with an article would go with it, so they become records of their own.
        titles.insert(page.redirects.begin(), page.redirects.end());
        titles.insert(page.title);
        if (is_digits(page.id)) {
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
    for (Article& record : records) {
      if (record.deleted) record.revision = revision_of_deletion(State::of(snapshot).catalogue, record);
    }
    return records;
  }

  // The API answers from replicas, which may be up to kMaxLag behind.
  void keep_those_not_shown_yet(std::vector<Change>& changes, const std::vector<Article>& records) const {
    std::map<std::string_view, std::uint64_t> revisions;
    for (const Article& record : records) revisions[record.title] = record.deleted ? 0 : record.revision;
    std::erase_if(changes, [&](const Change& change) {
      const std::uint64_t revision = revisions[change.title];
      const bool shown = change.deleted ? revision == 0 : revision >= change.least_revision;
      return shown || api_.time() - change.time > kMaxLag;
    });
  }

  void submit(std::vector<Article> records, Bookmarks bookmarks) {
    for (Article& record : records) std::ranges::copy(tags_, std::back_inserter(record.tags));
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
    for (const Article& record : records) {
      if (const auto lack = engine_.resources().lack_of_room(record.text.size())) {
        throw InputError(fmt::format("page {}: {}", record.id, *lack));
      }
      bytes += record.text.size();
    }
    bookmarks[input::kFollowedWikiBookmark] = wiki_.site().id;
    bookmarks[kPageUrlBookmark] = wiki_.site().page_url;
    engine_.submit({.bytes = bytes,
                    .parse = [held = std::move(records)]() mutable { return std::move(held); },
                    .bookmarks = std::move(bookmarks),
                    .authoritative = true});
  }

  Engine& engine_;
  ActionApi& api_;
  Wiki& wiki_;
  Session session_;
  std::vector<std::string> tags_;  ///< For every page.
  std::optional<Time> committed_;
};

/// Throws UsageError for options that cannot be right.
Session session_for(const FollowOptions& options) {
  constexpr double kMaxIntervalSeconds = 86400;
  const auto require = [](bool holds, const char* message) {
    if (!holds) throw UsageError(message);
  };
  require(http::is_url(options.wiki), "`wiki` needs an address such as https://en.wikipedia.org/w/api.php");
  require(options.stream.empty() || http::is_url(options.stream), "`stream` needs an http or https address");
  require(options.stream.empty() || !options.once, "`once` cannot be given with `stream`, which never ends");
  require(options.interval_seconds >= 0 && options.interval_seconds <= kMaxIntervalSeconds,
          "`interval` must be between 0 and 86400 seconds");
  require(options.requests_a_minute > 0, "`rate` must be at least 1");
  require(!trim(options.contact).empty(),
          "`contact` must tell the wiki's operators how to reach you, such as by email");
  input::require_valid_tags(options.tags);

  Session session{{options.contact, options.ca_file, options.stop}, options.on_warning, options.once};
  if (!session.report) session.report = [](std::string_view) {};
  if (!http::is_email_or_url(options.contact)) session.report(http::kContactWarning);
  return session;
}

std::optional<Time> start_of(const FollowOptions& options) try {
  return options.since.empty() ? std::nullopt : std::optional(parse_time(options.since));
} catch (const InputError& error) {
  throw UsageError(std::string("`since`: ") + error.what());
}

ActionApi::Settings api_settings(const FollowOptions& options) {
  ActionApi::Settings settings{options.wiki, std::chrono::microseconds(1min) / options.requests_a_minute};
  if (!options.credentials_file.empty()) settings.credentials = read_credentials(options.credentials_file);
  return settings;
}

/// Goes on from the position that the store has.
void follow_from_store(Engine& engine, ActionApi& api, Wiki& wiki, const Session& session, const FollowOptions& options,
                       std::optional<Time> since) {
  Follower follower(engine, api, wiki, session, options.tags);
  const Time position = follower.prepare(since);
  session.report("following the changes since " + format_time(position));
  if (!options.stream.empty()) {
    return follower.follow(*listen(options.stream, wiki.site().id, session, position, api.time(), engine.bookmarks()));
  }
  const auto interval =
      std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(options.interval_seconds));
  follower.follow(*poll_recent_changes(api, session, position, options.once ? std::nullopt : std::optional(interval)));
}

/// `open` gives the writer, and may ask the wiki first.
void follow_into(const FollowOptions& options, const std::function<Writer&(Wiki&)>& open) try {
  const Session session = session_for(options);
  const std::optional<Time> since = start_of(options);
  ActionApi api(api_settings(options), session);
  Wiki wiki(api, session, {options.namespaces.begin(), options.namespaces.end()}, options.templates_file);
  Engine& engine = Engine::of(open(wiki));
  while (true) {
    try {
      return follow_from_store(engine, api, wiki, session, options, since);
    } catch (const IoError& error) {
      if (options.once) throw;
      session.report(fmt::format("{}; going on once the store can be written", error.what()));
    }
    do {
      session.sleep(1s);
    } while (engine.failure());
  }
} catch (const http::Cancelled&) {
  // The position was committed with the last epoch, so there is nothing to save.
}

}  // namespace
}  // namespace freshet::mediawiki

namespace freshet {

void follow(Writer& writer, const FollowOptions& options) {
  mediawiki::follow_into(options, [&](mediawiki::Wiki&) -> Writer& { return writer; });
}

void follow(const std::filesystem::path& store, const FollowOptions& options, const Options& store_options,
            const OnOpen& on_open) {
  std::optional<Writer> writer;
  std::shared_ptr<void> beside;
  mediawiki::follow_into(options, [&](mediawiki::Wiki& wiki) -> Writer& {
    Options settings = store_options;
    // Only a new store waits for the wiki, so one that exists is served even during an outage.
    if (!store_exists(store)) settings.language = settings.language.value_or(wiki.site().language);
    writer.emplace(store, settings);
    if (on_open) beside = on_open(*writer);
    return *writer;
  });
}

}  // namespace freshet
