#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "engine/store/state.hpp"

namespace freshet::substitution {

/// What an epoch's latest questions derived from words' occurrences. It only saves time: answers never depend on it.
template <class T, std::size_t kCapacity>
class WordCache {
 public:
  /// Safe to call from any thread. Two that miss at once both call `make`.
  template <class Make>
  static std::shared_ptr<const T> get(const State& state, std::uint64_t key, Make make) {
    WordCache& cache = *state.memo.get<std::unique_ptr<WordCache>>([] { return std::make_unique<WordCache>(); });
    if (auto known = cache.find(key)) return known;
    auto made = std::make_shared<const T>(make());
    const std::lock_guard lock(cache.mutex_);
    cache.keep(key, made);
    return made;
  }

 private:
  using Generation = std::unordered_map<std::uint64_t, std::shared_ptr<const T>>;

  std::shared_ptr<const T> find(std::uint64_t key) {
    const std::lock_guard lock(mutex_);
    if (const auto found = young_.find(key); found != young_.end()) return found->second;
    const auto old = old_.extract(key);
    if (old.empty()) return nullptr;
    keep(key, old.mapped());
    return old.mapped();
  }

  /// What has gone unused for a whole generation is dropped.
  void keep(std::uint64_t key, std::shared_ptr<const T> value) {
    if (young_.size() == kCapacity / 2) old_ = std::exchange(young_, {});
    young_.emplace(key, std::move(value));
  }

  std::mutex mutex_;
  Generation young_;
  Generation old_;
};

}  // namespace freshet::substitution
