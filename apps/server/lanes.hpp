#pragma once

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include <algorithm>
#include <map>
#include <thread>

#include "apps/server/message.hpp"

namespace freshet::server {

/// The threads of each Lane, started when it is first used. One thread posts.
class Lanes {
 public:
  template <class Task>
  void post(Lane lane, Task task) {
    boost::asio::post(pools_.try_emplace(lane, threads_of(lane)).first->second, std::move(task));
  }

  void join() {
    for (auto& [lane, pool] : pools_) pool.join();
  }

 private:
  /// They mostly sleep until an epoch is published, and all that wait together share one.
  static constexpr unsigned kWriteThreads = 32;
  /// Even on one core, a few slow questions must leave room for a quick one.
  static constexpr unsigned kFewestThreads = 4;

  static unsigned threads_of(Lane lane) {
    if (lane == Lane::kWrite) return kWriteThreads;
    const unsigned threads = std::max(kFewestThreads, std::thread::hardware_concurrency());
    return lane == Lane::kShort ? threads : threads / 2;
  }

  std::map<Lane, boost::asio::thread_pool> pools_;
};

}  // namespace freshet::server
