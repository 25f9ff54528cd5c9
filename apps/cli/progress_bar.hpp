#pragma once

#include <chrono>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>

#include "engine/flow/engine.hpp"
#include "pipelines/ingest/job.hpp"

namespace freshet::cli {

/// Keeps a line on the terminal that shows how an ingest is going. It draws nothing if standard error is no terminal.
class ProgressBar {
 public:
  ProgressBar(const Engine& engine, const input::Progress& progress);

  /// As cli::warn(), in place of the line.
  static void warn(std::string_view message);

 private:
  void keep_drawing(const std::stop_token& stop) const;
  std::string line() const;

  const Engine& engine_;
  const input::Progress& progress_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::jthread drawer_;
};

}  // namespace freshet::cli
