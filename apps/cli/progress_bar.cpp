#include "apps/cli/progress_bar.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <iostream>
#include <mutex>

#include "apps/cli/terminal.hpp"

namespace freshet::cli {
namespace {

constexpr std::chrono::milliseconds kFrame{200};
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

}  // namespace

ProgressBar::ProgressBar(const Engine& engine, const input::Progress& progress) : engine_(engine), progress_(progress) {
  if (on_terminal()) drawer_ = std::jthread([this](const std::stop_token& stop) { keep_drawing(stop); });
}

void ProgressBar::warn(std::string_view message) {
  if (on_terminal()) std::cerr << kEraseLine;
  cli::warn(message);
}

void ProgressBar::keep_drawing(const std::stop_token& stop) const {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  try {
    while (!never.wait_for(lock, stop, kFrame, [&] { return stop.stop_requested(); })) {
      std::cerr << fmt::format("{}{:.{}}", kEraseLine, line(), terminal_columns() - 1);
    }
  } catch (const std::exception&) {
    // The engine has failed, and throws the same to the ingest.
  }
  std::cerr << kEraseLine;
}

std::string ProgressBar::line() const {
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  const EngineStatistics statistics = engine_.statistics();
  const auto bytes = static_cast<double>(progress_.bytes_read);
  const auto articles = static_cast<double>(statistics.stored + statistics.unchanged + statistics.outdated);
  const std::string amounts = fmt::format("{}B  {} articles", rounded(bytes), rounded(articles));
  if (progress_.finishing) return amounts + "  computing the vectors";

  const std::string rates =
      fmt::format("{}  {} words/s", amounts, rounded(static_cast<double>(statistics.words) / seconds));
  if (progress_.bytes_to_read == 0 || bytes == 0) return rates;
  const double share = std::min(bytes / static_cast<double>(progress_.bytes_to_read), 1.0);
  const std::string bar(static_cast<std::size_t>(share * kBarColumns), '#');
  return fmt::format("[{:.<{}}] {:3.0f}%  {}  {} left", bar, kBarColumns, share * 100, rates,
                     clock_time(seconds / share - seconds));
}

}  // namespace freshet::cli
