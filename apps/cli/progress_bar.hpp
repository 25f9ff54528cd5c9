#pragma once

#include <chrono>
#include <string_view>

#include "freshet/ingest.hpp"

namespace freshet::cli {

/// A line on the terminal that shows how an ingest is going. It draws nothing if standard error is no terminal.
class ProgressBar {
 public:
  ~ProgressBar();

  void draw(const IngestProgress& progress) const;
  /// As cli::warn(), in place of the line.
  static void warn(std::string_view message);

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace freshet::cli
