#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "freshet/ingest.hpp"

namespace freshet::cli {

/// Keeps a line on the terminal that shows how an ingest is going. It draws nothing if standard error is no terminal.
class ProgressBar {
 public:
  ~ProgressBar();

  void draw(const IngestProgress& progress) const;

  /// As cli::warn(), in place of the line.
  static void warn(std::string_view message);

 private:
  std::string line(const IngestProgress& progress) const;

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace freshet::cli
