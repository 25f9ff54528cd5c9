#include "engine/flow/inlet.hpp"

#include <algorithm>
#include <utility>

#include "engine/workers.hpp"

namespace freshet {
namespace {

using namespace std::chrono_literals;

constexpr auto kTick = 100ms;
// A source that is silent for this long has stalled.
constexpr auto kSilence = 250ms;
// A trickle is published every second. A flood is given a second more for each of these, or it would leave a small
// segment every second.
constexpr double kBytesPerExtraSecond = 32 << 20;
constexpr std::uint64_t kEpochsInFlight = 3;
// About half a second of input.
constexpr std::uint64_t kSteadyEpochBytes = 64 << 20;

SourceBatch source_batch(InputBatch input, const std::string& language) {
  const auto entries = [parse = std::move(input.parse), authoritative = input.authoritative, language] {
    std::vector<Entry> all;
    if (!parse) return all;
    for (Article& article : parse()) all.push_back(Entry::of(std::move(article), authoritative, language));
    return all;
  };
  return {{.bytes = input.bytes,
           .metadata = {std::move(input.bookmarks)},
           .replaces_stored = input.replaces_stored,
           .skip = std::move(input.skip),
           .proceed = std::move(input.proceed),
           .edits = input.edits,
           .consent = std::move(input.consent)},
          entries};
}

}  // namespace

Inlet::Inlet(FlowGraph& graph, const Resources& resources)
    : graph_(graph),
      committer_(graph.committer()),
      language_(committer_.published()->settings.language),
      resources_(resources),
      clock_([this](const std::stop_token& stop) { keep_time(stop); }) {}

void Inlet::submit(InputBatch input) {
  committer_.throw_if_failed();
  const std::lock_guard lock(mutex_);
  send_loose_articles();
  send(source_batch(std::move(input), language_));
}

void Inlet::begin_prune() {
  const std::lock_guard lock(mutex_);
  send_loose_articles();
  send({{.begins_prune = true}});
}

void Inlet::put(Article article) {
  committer_.throw_if_failed();
  const std::lock_guard lock(mutex_);
  loose_bytes_ += source_bytes(article);
  loose_.push_back(std::move(article));
  if (loose_bytes_ >= resources_.batch_bytes()) send_loose_articles();
}

SharedState Inlet::publish() {
  committer_.throw_if_failed();
  std::unique_lock lock(mutex_);
  send_loose_articles();
  const SequenceNumber mine = next_;
  if (first_open_ < mine) {
    // Whatever arrives while the epoch before is on its way joins this one.
    const SequenceNumber before = first_open_;
    lock.unlock();
    committer_.wait_for(before);
    lock.lock();
    if (first_open_ < mine) cut({});
  }
  lock.unlock();
  return committer_.wait_for(mine);
}

SharedState Inlet::close(EpochBoundary boundary) {
  std::unique_lock lock(mutex_);
  send_loose_articles();
  cut(std::move(boundary));
  const SequenceNumber mine = next_;
  lock.unlock();
  return committer_.wait_for(mine);
}

SharedState Inlet::transact(EpochEnd end, const Change& change) {
  std::unique_lock lock(mutex_);
  send_loose_articles();
  if (first_open_ < next_) cut({});
  const SequenceNumber first = next_;
  try {
    change(committer_.wait_for(first), [&](SourceBatch batch) {
      committer_.throw_if_failed();
      batch.header.provisional = true;
      send(std::move(batch));
    });
  } catch (...) {
    if (next_ != first) committer_.fail(std::current_exception());
    throw;
  }
  cut({end});
  const SequenceNumber mine = next_;
  lock.unlock();
  return committer_.wait_for(mine);
}

void Inlet::keep_time(const std::stop_token& stop) try {
  while (sleep_for(kTick, stop)) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || !committer_.reached(first_open_)) continue;
    send_loose_articles();
    const bool is_open = first_open_ < next_;
    if (is_open ? is_overdue() || Clock::now() - last_arrival_ >= kSilence : graph_.has_work()) cut({});
  }
} catch (...) {
  committer_.fail(std::current_exception());
}

void Inlet::send(SourceBatch batch) {
  if (graph_.admission().is_full()) {
    if (first_open_ < next_) cut({}, batch.header.provisional);
    graph_.drain();
  }
  last_arrival_ = Clock::now();
  if (first_open_ == next_) opened_ = last_arrival_;
  open_bytes_ += batch.header.bytes;
  // A trickle waits for the epoch before, or its epochs would pile up wherever one takes more than a second.
  const bool is_due = !batch.header.provisional && is_overdue() && committer_.reached(first_open_);
  if (open_bytes_ >= epoch_bytes() || is_due) batch.header.boundary.emplace();
  pass_on(std::move(batch));
}

void Inlet::send_loose_articles() {
  if (loose_.empty()) return;
  const auto articles = std::make_shared<std::vector<Article>>(std::exchange(loose_, {}));
  send(source_batch(
      {.bytes = std::exchange(loose_bytes_, 0), .parse = [articles] { return std::move(*articles); }, .edits = true},
      language_));
}

void Inlet::cut(EpochBoundary boundary, bool provisional) {
  pass_on({{.boundary = std::move(boundary), .provisional = provisional}});
}

void Inlet::pass_on(SourceBatch batch) {
  batch.header.sequence = std::exchange(next_, after(next_));
  if (batch.header.boundary) {
    first_open_ = next_;
    cut_bytes_ += std::exchange(open_bytes_, 0);
  }
  const std::uint64_t epoch = std::max(epoch_bytes(), std::min(kSteadyEpochBytes, resources_.largest_epoch()));
  graph_.send(std::move(batch), kEpochsInFlight * epoch);
}

bool Inlet::is_overdue() const {
  return Clock::now() - opened_ >= 1s * (1 + static_cast<double>(open_bytes_) / kBytesPerExtraSecond);
}

// Epochs start small, so that the first answers come at once, and grow, so that a long load leaves few segments.
std::uint64_t Inlet::epoch_bytes() const {
  constexpr std::uint64_t kShareOfLongLoad = 16;
  const std::uint64_t most = std::max(kSteadyEpochBytes, cut_bytes_ / kShareOfLongLoad);
  return std::min(std::clamp(cut_bytes_ / 2, kBulkBytes, most), resources_.largest_epoch());
}

}  // namespace freshet
