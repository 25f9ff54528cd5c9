#pragma once

#include <cstddef>
#include <functional>

namespace freshet {

using RangeTask = std::function<void(std::size_t begin, std::size_t end)>;

/// Runs a task over [0, count) in pieces of `grain`, on whatever threads the caller owns. The pieces do not depend on
/// the threads, so neither do results.
using Parallel = std::function<void(std::size_t count, std::size_t grain, const RangeTask& task)>;

/// The Parallel of one thread.
inline void in_sequence(std::size_t count, std::size_t grain, const RangeTask& task) {
  for (std::size_t begin = 0; begin < count; begin += grain) task(begin, begin + grain < count ? begin + grain : count);
}

/// Runs tasks that are independent of each other.
template <class... Tasks>
void in_parallel(const Parallel& parallel, const Tasks&... tasks) {
  const std::function<void()> all[] = {std::cref(tasks)...};
  parallel(sizeof...(tasks), 1, [&](std::size_t i, std::size_t) { all[i](); });
}

}  // namespace freshet
