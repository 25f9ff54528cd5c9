#include "pipelines/ingest/ingest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <span>

#include "pipelines/formats/timestamp.hpp"
#include "pipelines/ingest/reader.hpp"

namespace freshet::input {
namespace {

constexpr std::string_view kInterrupted =
    "interrupted; what was read is published, and the same command goes on from there";

/// The earliest date in the inputs' names.
std::optional<std::int64_t> date_of(std::span<const Input> inputs) {
  std::optional<std::int64_t> earliest;
  for (const Input& input : inputs) {
    if (const auto date = date_in_name(input.path)) earliest = std::min(*date, earliest.value_or(*date));
  }
  return earliest;
}

class Ingest {
 public:
  Ingest(const Job& job, Destination& destination, Progress& progress)
      : job_(job), destination_(destination), progress_(progress) {}

  Outcome run(std::vector<Input> inputs) {
    const std::optional<std::int64_t> date = date_of(inputs);
    read(std::move(inputs));
    progress_.finishing = true;
    Engine& engine = destination_.engine();
    if (job_.prune) prune(engine);
    const Snapshot finished = job_.settle && !job_.stop.stop_requested() ? engine.finish(job_.stop) : engine.publish();
    judge();
    if (failure_.empty() && !reader_.has_resumed()) warn_of_gaps();
    const Info info = failure_.empty() ? conclude(engine, finished.info(), date) : finished.info();
    return {info, engine.statistics(), tally_.skipped, tally_.bad, failure_};
  }

 private:
  void read(std::vector<Input> inputs) {
    try {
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

  void prune(Engine& engine) {
    engine.publish();
    const std::string doubt = reason_not_to_prune();
    if (doubt.empty()) {
      engine.prune();
    } else {
      refusal_ = "nothing was pruned, because " + doubt;
    }
  }

  std::string reason_not_to_prune() const {
    // Ctrl-C also ends the program that feeds a pipe, which then looks whole.
    if (!failure_.empty() || tally_.halted || job_.stop.stop_requested()) return "the input was not read to its end";
    if (tally_.bad > 0) return "the input has bad records, which may be articles that should stay";
    if (!reader_.barren_file().empty()) return reader_.barren_file() + " is empty";
    return tally_.pages == 0 ? "the input has no articles" : "";
  }

  /// Completes the failure with what only the published parcels can tell.
  void judge() {
    const bool all_bad =
        tally_.bad > 0 && tally_.pages + tally_.skipped + tally_.deletions == 0 && !reader_.has_resumed();
    if (tally_.halted) {
      failure_ = tally_.first_fault;
    } else if (failure_.empty() && job_.stop.stop_requested()) {
      failure_ = kInterrupted;
    } else if (failure_.empty() && all_bad) {
      failure_ = "no record of the input could be read";
    }
    if (!refusal_.empty()) failure_ += (failure_.empty() ? "" : "\n") + refusal_;
  }

  void warn_of_gaps() const {
    if (tally_.pages + tally_.deletions == 0) return job_.warn("the input has no articles");
    for (const std::string& path : job_.reading.paths()) {
      if (!tally_.found_paths.contains(path)) job_.warn(fmt::format("no record has the field \"{}\"", path));
    }
  }

  // The position goes only now, so that a kill during the settle does not cost the reading.
  Info conclude(Engine& engine, const Info& info, std::optional<std::int64_t> date) const {
    Bookmarks bookmarks;
    if (Position::find(engine.bookmarks())) bookmarks[kPositionBookmark] = "";
    if (const auto time = source_time(info, date); time != info.source_time) {
      bookmarks[kSourceTimeBookmark] = std::to_string(*time);
    }
    if (bookmarks.empty()) return info;
    engine.submit({.bookmarks = std::move(bookmarks)});
    return engine.publish().info();
  }

  /// A few pages from today say nothing of the others, so only a whole dump moves a time that the store has.
  std::optional<std::int64_t> source_time(const Info& info, std::optional<std::int64_t> date) const {
    if (!date && (!info.source_time || job_.prune)) date = parse_timestamp(tally_.latest_timestamp);
    return date && job_.prune ? date : std::max(date, info.source_time);
  }

  const Job& job_;
  Destination& destination_;
  Progress& progress_;
  Feeder feeder_{job_, destination_};
  Reader reader_{job_, destination_, feeder_, progress_};
  const Tally& tally_ = feeder_.tally();
  std::string failure_;
  std::string refusal_;
};

}  // namespace

Outcome ingest(const Job& job, std::vector<Input> inputs, Destination& destination, Progress& progress) {
  return Ingest(job, destination, progress).run(std::move(inputs));
}

}  // namespace freshet::input
