#include "freshet/ingest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <thread>

#include "engine/workers.hpp"
#include "operators/text/limits.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/formats/timestamp.hpp"
#include "pipelines/ingest/feed_channel.hpp"
#include "pipelines/ingest/reader.hpp"
#include "pipelines/wikitext/site.hpp"

namespace freshet::input {
namespace {

/// Throws UsageError for options that cannot be right, and InputError for a bad table of templates.
IngestOptions checked(IngestOptions options) {
  if (options.shard >= options.shards) {
    throw UsageError(fmt::format("`shard`: there is no part {} of {}, since parts are counted from 0", options.shard,
                                 options.shards));
  }
  if (!options.format.empty() && std::ranges::count(input_formats(), options.format) == 0) {
    throw UsageError(
        fmt::format("`format` takes one of {}, not \"{}\"", fmt::join(input_formats(), ", "), options.format));
  }
  if (!is_utf8(options.id_prefix) || options.id_prefix.size() >= kMaxTitleBytes) {
    throw UsageError(fmt::format("`id_prefix` must be UTF-8, and shorter than an id's {} bytes", kMaxTitleBytes));
  }
  options.prune |= options.force_prune;
  require_valid_tags(options.tags);
  if (!options.templates_file.empty()) Site().read_templates(options.templates_file);
  if (!options.on_warning) options.on_warning = [](std::string_view) {};
  if (!options.on_end) options.on_end = [](const IngestReport&) {};
  if (!options.contact.empty() && !http::is_email_or_url(options.contact)) options.on_warning(http::kContactWarning);
  return options;
}

/// Lets go of the callers of feeds, however the ingest ends.
class FeedCloser {
 public:
  explicit FeedCloser(std::span<const IngestInput> inputs) : inputs_(inputs) {}
  FeedCloser(const FeedCloser&) = delete;
  FeedCloser& operator=(const FeedCloser&) = delete;
  ~FeedCloser() {
    for (const IngestInput& input : inputs_) {
      if (const Feed* const feed = std::get_if<Feed>(&input)) FeedChannel::of(*feed).end("the feed's ingest has ended");
    }
  }

 private:
  std::span<const IngestInput> inputs_;
};

class Ingest {
 public:
  /// `store` is a Writer, or a folder and the options to open it with.
  Ingest(const IngestOptions& options, const OnOpen& on_open, auto&... store)
      : options_(checked(options)),
        destination_(store..., [this, on_open](Writer& writer) { return watch(writer, on_open); }) {}

  IngestReport run(std::span<const IngestInput> inputs) {
    IngestReport outcome = read_and_finish(inputs);
    options_.on_end(outcome);
    if (has_failed_at_once() && destination_.discard_if_empty()) throw InputError(failure_);
    return outcome;
  }

 private:
  bool has_failed_at_once() const { return !failure_.empty() && tally_.pages + tally_.deletions == 0; }

  IngestReport read_and_finish(std::span<const IngestInput> inputs) try {
    read(inputs);
    Engine& engine = destination_.engine();
    engine.publish();
    if (options_.prune) prune(engine);
    judge();
    if (has_failed_at_once()) return report(engine, engine.snapshot().info());
    reading_failure_ = failure_;
    progress_.finished = true;
    const Snapshot finished =
        options_.settle && !options_.stop.stop_requested() ? engine.finish(options_.stop) : engine.publish();
    if (failure_.empty() && options_.stop.stop_requested()) failure_ = kInterrupted;
    if (!tally_.textless_ids.empty()) {
      options_.on_warning(fmt::format("pages that came without their text, and stay as the store has them: {}",
                                      tally_.textless_ids.size()));
    }
    if (failure_.empty() && !reader_.has_resumed()) warn_of_gaps();
    return report(engine, conclude(engine, finished.info()));
  } catch (const Error& error) {
    options_.on_end({{}, {}, error.what()});
    destination_.discard_if_empty();
    throw;
  }

  /// What runs for as long as a writer is open.
  struct Watchers {
    std::shared_ptr<void> callers;
    std::jthread progress;
  };

  std::shared_ptr<void> watch(Writer& writer, const OnOpen& on_open) {
    Engine& engine = Engine::of(writer);
    before_ = engine.statistics();
    auto watchers = std::make_shared<Watchers>();
    if (options_.prune) engine.begin_prune();
    if (on_open) watchers->callers = on_open(writer);
    if (options_.on_progress) {
      watchers->progress =
          std::jthread([this, &engine](const std::stop_token& stop) { report_progress(engine, stop); });
    }
    return watchers;
  }

  void report_progress(const Engine& engine, const std::stop_token& stop) const try {
    constexpr std::chrono::milliseconds kInterval{200};
    while (sleep_for(kInterval, stop)) {
      const RecordCounts so_far = counts(engine);
      const bool finishing = progress_.finished;
      options_.on_progress({progress_.bytes_read, progress_.bytes_total,
                            so_far.stored + so_far.unchanged + so_far.outdated,
                            engine.statistics().words - before_.words, finishing, finishing ? reading_failure_ : ""});
    }
  } catch (const Error&) {
    // The engine has failed, and throws the same to the ingest.
  }

  void read(std::span<const IngestInput> arguments) {
    try {
      std::vector<Input> inputs = reader_.prepare(arguments);
      if (options_.prune) articles_before_ = count_articles_of_sources();
      reader_.read(std::move(inputs));
      return feeder_.close();
    } catch (const Stopped&) {
      failure_ = kInterrupted;
    } catch (const InputError& error) {
      if (!destination_.is_open()) throw;
      failure_ = error.what();
    }
    feeder_.flush();
  }

  std::uint64_t count_articles_of_sources() const {
    const std::optional<Snapshot> store = destination_.content();
    if (!store) return 0;
    const Catalogue& catalogue = State::of(*store).catalogue;
    std::uint64_t count = 0;
    catalogue.for_each_record([&](ArticleId key, const Record& record) {
      if (record.is_article() && reader_.sources().is_of_this_run(catalogue.given_id(key))) ++count;
    });
    return count;
  }

  void prune(Engine& engine) {
    // Ctrl-C also ends the program that feeds a pipe, which then looks whole.
    if (!failure_.empty() || tally_.halted || options_.stop.stop_requested()) {
      refusal_ = "nothing was pruned, because the input was not read to its end";
      return;
    }
    engine.prune([this](const Catalogue& catalogue, std::vector<ArticleId>& absent) {
      std::erase_if(absent, [&](ArticleId key) {
        const std::string_view id = catalogue.given_id(key);
        return !reader_.sources().is_of_this_run(id) || tally_.textless_ids.contains(id);
      });
      const auto articles =
          std::ranges::count_if(absent, [&](ArticleId key) { return catalogue.record(key)->is_article(); });
      const std::string doubt = options_.force_prune ? "" : reason_not_to_prune(articles);
      if (doubt.empty()) return;
      absent.clear();
      refusal_ = fmt::format("nothing was pruned, because {}; `force_prune` prunes all the same", doubt);
    });
  }

  std::string reason_not_to_prune(std::uint64_t articles) const {
    // A dump loses far less than a tenth of its pages from one month to the next, but a small folder may.
    constexpr std::uint64_t kFewArticles = 100;
    constexpr std::uint64_t kTenth = 10;
    if (tally_.bad > 0) return "the input has bad records, which may be articles that should stay";
    if (!reader_.doubt().empty()) return reader_.doubt();
    if (tally_.pages == 0) return "the input has no articles";
    if (articles <= kFewArticles || kTenth * articles <= articles_before_) return {};
    return fmt::format("that would remove {} of {} articles, so the input may be incomplete", articles,
                       articles_before_);
  }

  /// Completes the failure with what only the published batches can tell.
  void judge() {
    const bool has_read_nothing = tally_.pages + tally_.skipped + tally_.deletions == 0 && !reader_.has_resumed();
    if (tally_.halted) {
      failure_ = tally_.first_fault;
    } else if (failure_.empty() && options_.stop.stop_requested()) {
      failure_ = kInterrupted;
    } else if (failure_.empty() && has_read_nothing && (tally_.bad > 0 || reader_.has_skipped_stub())) {
      failure_ = "no record of the input could be read";
    }
    if (!refusal_.empty()) failure_ += (failure_.empty() ? "" : "\n") + refusal_;
  }

  void warn_of_gaps() const {
    if (tally_.pages + tally_.deletions == 0) return options_.on_warning("the input has no articles");
    for (const std::string& path : field_paths(options_)) {
      if (!tally_.found_paths.contains(path)) options_.on_warning(fmt::format("no record has the field \"{}\"", path));
    }
  }

  // The checkpoint goes only now, so that a kill during the settle does not cost the reading.
  Info conclude(Engine& engine, const Info& info) const {
    Bookmarks bookmarks;
    if (failure_.empty() && Checkpoint::find(engine.bookmarks())) bookmarks[kCheckpointBookmark] = "";
    if (const auto time = source_time(engine, info); time != info.source_time) {
      bookmarks[kSourceTimeBookmark] = std::to_string(*time);
      bookmarks[kEstimatedTimeBookmark] = reader_.date() ? "no" : "yes";
    }
    if (bookmarks.empty()) return info;
    engine.submit({.bookmarks = std::move(bookmarks)});
    return engine.publish().info();
  }

  /// Only a whole dump shows what was deleted, so only one that has pruned moves a store's time forward. An older input
  /// may bring back what has since changed, so a follower has to go over that time again. Its ids have no prefix.
  std::optional<std::int64_t> source_time(const Engine& engine, const Info& info) const {
    const std::optional<std::int64_t> date = reader_.date() ? reader_.date() : parse_timestamp(tally_.latest_timestamp);
    if (!date || !options_.id_prefix.empty()) return info.source_time;
    if (failure_.empty() && (!info.source_time || options_.prune)) return date;
    const RecordCounts so_far = counts(engine);
    const bool goes_back = so_far.stored + so_far.removed > 0 && engine.bookmarks().contains(kFollowedWikiBookmark);
    return goes_back ? std::min(date, info.source_time) : info.source_time;
  }

  RecordCounts counts(const Engine& engine) const {
    const EngineStatistics now = engine.statistics();
    return {.stored = now.stored - before_.stored,
            .replaced = now.replaced - before_.replaced,
            .unchanged = now.unchanged - before_.unchanged,
            .outdated = now.outdated - before_.outdated,
            .removed = now.removed - before_.removed};
  }

  IngestReport report(const Engine& engine, Info info) const {
    IngestReport all{counts(engine), std::move(info), failure_};
    all.skipped = tally_.skipped;
    all.bad = tally_.bad;
    return all;
  }

  const IngestOptions options_;
  ReadProgress progress_;
  std::string reading_failure_;  ///< Fixed once `progress_.finished` is set, so that other threads may read it.
  EngineStatistics before_;
  Destination destination_;
  Feeder feeder_{options_, destination_};
  Reader reader_{options_, destination_, feeder_, progress_};
  const Tally& tally_ = feeder_.tally();
  std::uint64_t articles_before_ = 0;  ///< That pruning could remove.
  std::string failure_;
  std::string refusal_;
};

}  // namespace
}  // namespace freshet::input

namespace freshet {

IngestReport ingest(Writer& writer, std::span<const IngestInput> inputs, const IngestOptions& options) {
  const input::FeedCloser closer(inputs);
  return input::Ingest(options, {}, writer).run(inputs);
}

IngestReport ingest(const std::filesystem::path& store, std::span<const IngestInput> inputs,
                    const IngestOptions& options, const Options& store_options, const OnOpen& on_open) {
  const input::FeedCloser closer(inputs);
  return input::Ingest(options, on_open, store, store_options).run(inputs);
}

IngestReport ingest(Writer& writer, const std::vector<std::string>& inputs, const IngestOptions& options) {
  return ingest(writer, std::vector<IngestInput>(inputs.begin(), inputs.end()), options);
}

IngestReport ingest(const std::filesystem::path& store, const std::vector<std::string>& inputs,
                    const IngestOptions& options, const Options& store_options, const OnOpen& on_open) {
  return ingest(store, std::vector<IngestInput>(inputs.begin(), inputs.end()), options, store_options, on_open);
}

}  // namespace freshet
