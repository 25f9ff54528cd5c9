#include "apps/cli/progress_bar.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "apps/cli/terminal.hpp"

namespace freshet::cli {
namespace {

constexpr std::size_t kBarColumns = 12;
constexpr std::string_view kEraseLine = "\r\x1b[K";

bool on_terminal() { return ::isatty(STDERR_FILENO) == 1; }

std::size_t terminal_columns() {
  constexpr std::size_t kUsualColumns = 80;
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kUsualColumns;
}

/// Such as "12.3M".
std::string rounded(double number) {
  constexpr std::string_view kPrefixes = "kMGT";
  std::size_t power = 0;
  for (; number >= 1000 && power < kPrefixes.size(); ++power) number /= 1000;
  return power == 0 ? fmt::format("{:.0f}", number) : fmt::format("{:.1f}{}", number, kPrefixes[power - 1]);
}

std::string clock_time(double seconds) {
  const auto whole = static_cast<std::uint64_t>(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string progress_line(const IngestProgress& progress, double seconds) {
  const auto bytes = static_cast<double>(progress.bytes_read);
  const std::string amounts =
      fmt::format("{}B  {} articles", rounded(bytes), rounded(static_cast<double>(progress.records)));
  if (progress.finishing) return amounts + "  computing the vectors";

  const std::string rates =
      fmt::format("{}  {} words/s", amounts, rounded(static_cast<double>(progress.words) / seconds));
  if (progress.bytes_total == 0 || bytes == 0) return rates;
  const double share = std::min(bytes / static_cast<double>(progress.bytes_total), 1.0);
  const std::string bar(static_cast<std::size_t>(share * kBarColumns), '#');
  return fmt::format("[{:.<{}}] {:3.0f}%  {}  {} left", bar, kBarColumns, share * 100, rates,
                     clock_time(seconds / share - seconds));
}

}  // namespace

ProgressBar::~ProgressBar() {
  if (on_terminal()) std::cerr << kEraseLine;
}

void ProgressBar::draw(const IngestProgress& progress) const {
  if (!on_terminal()) return;
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
  std::cerr << fmt::format("{}{:.{}}", kEraseLine, progress_line(progress, taken.count()), terminal_columns() - 1);
}

void ProgressBar::warn(std::string_view message) {
  if (on_terminal()) std::cerr << kEraseLine;
  cli::warn(message);
}

}  // namespace freshet::cli
