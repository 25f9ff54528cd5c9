#include "apps/server/served_store.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace freshet::server {
namespace {

/// A snapshot keeps its files' space in use, so a server that nobody asks moves on by itself.
constexpr std::chrono::seconds kIdleRefresh{5};

class WrittenStore final : public ServedStore {
 public:
  explicit WrittenStore(Engine& engine) : engine_(engine) {}

  Snapshot snapshot() override { return engine_.snapshot(); }
  Engine* engine() override { return &engine_; }

 private:
  Engine& engine_;
};

class FollowedStore final : public ServedStore {
 public:
  explicit FollowedStore(Snapshot snapshot) : current_(std::move(snapshot)) {}

  /// Looks each time, so that whoever has seen a write finish also sees it here.
  Snapshot snapshot() override {
    const std::lock_guard lock(mutex_);
    return current_ = current_.latest();
  }

  Engine* engine() override { return nullptr; }

 private:
  void keep_up(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    std::condition_variable_any alarm;
    while (!alarm.wait_for(lock, stop, kIdleRefresh, [&] { return stop.stop_requested(); })) {
      try {
        current_ = current_.latest();
      } catch (const std::exception&) {
        // The next request meets the same fault, and has someone to tell.
      }
    }
  }

  std::mutex mutex_;
  Snapshot current_;
  std::jthread refresher_{[this](const std::stop_token& stop) { keep_up(stop); }};
};

}  // namespace

std::unique_ptr<ServedStore> ServedStore::written_by(Engine& engine) { return std::make_unique<WrittenStore>(engine); }

std::unique_ptr<ServedStore> ServedStore::following(Snapshot snapshot) {
  return std::make_unique<FollowedStore>(std::move(snapshot));
}

}  // namespace freshet::server
