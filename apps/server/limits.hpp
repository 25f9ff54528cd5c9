#pragma once

#include <chrono>
#include <cstddef>

namespace freshet::server {

/// The request line and the headers together.
inline constexpr std::size_t kMaxHeadBytes = 32 << 10;
/// Twice the text of Wikipedia's longest page.
inline constexpr std::size_t kMaxQuestionBytes = 4 << 20;
/// As much as one article may have.
inline constexpr std::size_t kMaxArticlesBytes = 64 << 20;

// Together these keep a response to about 50 MB.
inline constexpr std::size_t kMaxBatchRows = 1000;
inline constexpr std::size_t kMaxResults = 1000;
/// Of the articles that one batch shows. The rows after that get an error.
inline constexpr std::size_t kMaxBatchTextBytes = 32 << 20;
/// That the snippets of one request could have together.
inline constexpr std::size_t kMaxSnippetWords = 5'000'000;

/// Rows that have not been begun by then get an error. A search of the space ri takes seconds for each.
inline constexpr std::chrono::seconds kBatchTime{60};

/// Half of the 1,024 descriptors that a process usually gets. The store needs the rest.
inline constexpr std::size_t kMaxConnections = 512;

/// Between two requests.
inline constexpr std::chrono::seconds kIdleTime{60};
/// To send a head, and again a body, and to take a response. Size adds to it at kSlowestBytesPerSecond.
inline constexpr std::chrono::seconds kTransferTime{10};
inline constexpr std::size_t kSlowestBytesPerSecond = 64 << 10;

}  // namespace freshet::server
