#include "engine/flow/inlet.hpp"

#include <algorithm>
#include <condition_variable>
#include <utility>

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

}  // namespace

Inlet::Inlet(Dataflow& dataflow, const Resources& resources)
    : dataflow_(dataflow),
      committer_(dataflow.stages().committer()),
      largest_epoch_(resources.largest_epoch()),
      clock_([this](const std::stop_token& stop) { keep_time(stop); }) {}

void Inlet::submit(InputBatch parcel) {
  committer_.throw_if_failed();
  const std::lock_guard lock(mutex_);
  send_loose_articles();
  send({.parcel = std::move(parcel)});
}

void Inlet::put(Article article) {
  committer_.throw_if_failed();
  const std::lock_guard lock(mutex_);
  loose_bytes_ += source_bytes(article);
  loose_.push_back(std::move(article));
  if (loose_bytes_ >= kBatchBytes) send_loose_articles();
}

SharedState Inlet::publish() {
  std::unique_lock lock(mutex_);
  send_loose_articles();
  const Ticket mine = next_;
  if (first_open_ < mine) {
    // Whatever arrives while the epoch before is on its way joins this one.
    const Ticket before = first_open_;
    lock.unlock();
    committer_.wait_for(before);
    lock.lock();
    if (first_open_ < mine) cut(Closing::kPublish);
  }
  lock.unlock();
  return committer_.wait_for(mine);
}

SharedState Inlet::close(Closing closing) {
  std::unique_lock lock(mutex_);
  send_loose_articles();
  cut(closing);
  const Ticket mine = next_;
  lock.unlock();
  return committer_.wait_for(mine);
}

SharedState Inlet::transact(Closing closing, const std::function<void(const SharedState&, const Send&)>& change) {
  std::unique_lock lock(mutex_);
  send_loose_articles();
  if (first_open_ < next_) cut(Closing::kPublish);
  const Ticket first = next_;
  try {
    change(committer_.wait_for(first), [&](Batch batch) {
      committer_.throw_if_failed();
      batch.provisional = true;
      send(std::move(batch));
    });
  } catch (...) {
    if (next_ != first) committer_.fail(std::current_exception());
    throw;
  }
  cut(closing);
  const Ticket mine = next_;
  lock.unlock();
  return committer_.wait_for(mine);
}

void Inlet::keep_time(const std::stop_token& stop) try {
  std::mutex own;
  std::unique_lock sleeping(own);
  std::condition_variable_any woken;
  while (!woken.wait_for(sleeping, stop, kTick, [&] { return stop.stop_requested(); })) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || !committer_.reached(first_open_)) continue;
    send_loose_articles();
    const bool is_open = first_open_ < next_;
    if (is_open ? is_overdue() || Clock::now() - last_arrival_ >= kSilence : dataflow_.stages().scheduler().has_work()) {
      cut(Closing::kPublish);
    }
  }
} catch (...) {
  committer_.fail(std::current_exception());
}

void Inlet::send(Batch batch) {
  if (dataflow_.stages().admission().is_full()) {
    if (first_open_ < next_) cut(Closing::kPublish, batch.provisional);
    dataflow_.drain();
  }
  last_arrival_ = Clock::now();
  if (first_open_ == next_) opened_ = last_arrival_;
  open_bytes_ += batch.parcel.bytes;
  if (open_bytes_ >= epoch_bytes() || (!batch.provisional && is_overdue())) batch.closing = Closing::kPublish;
  pass_on(std::move(batch));
}

void Inlet::send_loose_articles() {
  if (loose_.empty()) return;
  const auto articles = std::make_shared<std::vector<Article>>(std::exchange(loose_, {}));
  send({.parcel = {.bytes = std::exchange(loose_bytes_, 0), .parse = [articles] { return std::move(*articles); }}});
}

void Inlet::cut(Closing closing, bool provisional) { pass_on({.closing = closing, .provisional = provisional}); }

void Inlet::pass_on(Batch batch) {
  batch.ticket = std::exchange(next_, Ticket{raw(next_) + 1});
  if (batch.closing != Closing::kNone) {
    first_open_ = next_;
    cut_bytes_ += std::exchange(open_bytes_, 0);
  }
  const std::uint64_t epoch = std::max(epoch_bytes(), std::min(kSteadyEpochBytes, largest_epoch_));
  dataflow_.send(std::make_shared<Batch>(std::move(batch)), kEpochsInFlight * epoch);
}

bool Inlet::is_overdue() const {
  return Clock::now() - opened_ >= 1s * (1 + static_cast<double>(open_bytes_) / kBytesPerExtraSecond);
}

// Epochs start small, so that the first answers come at once, and grow, so that a long load leaves few segments.
std::uint64_t Inlet::epoch_bytes() const {
  constexpr std::uint64_t kShareOfLongLoad = 16;
  const std::uint64_t most = std::max(kSteadyEpochBytes, cut_bytes_ / kShareOfLongLoad);
  return std::min(std::clamp(cut_bytes_ / 2, kBulkBytes, most), largest_epoch_);
}

}  // namespace freshet
