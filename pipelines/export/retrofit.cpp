#include "pipelines/export/retrofit.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <optional>

#include "operators/retrofit.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/export/row_index.hpp"
#include "pipelines/lexicons/word_lists.hpp"

namespace freshet::vectors {
namespace {

/// Each column is a problem of its own, so threads share them out. Narrower strips would spend longer on the graph than
/// on the arithmetic.
constexpr std::size_t kStripColumns = 4 * kLanes;

std::optional<std::uint32_t> row_of(const RowIndex& index, const std::string& word) {
  const std::optional<std::uint32_t> row = index.find(word);
  return row ? row : index.find(to_lower(word));
}

void add_lexicon(const WordLists& lexicon, const RowIndex& index, Neighbours& neighbours) {
  std::vector<std::span<const std::string>> last_lists(neighbours.size());
  for (const std::vector<std::string>& list : lexicon) {
    if (const std::optional<std::uint32_t> head = row_of(index, list.front())) {
      last_lists[*head] = std::span(list).subspan(1);
    }
  }
  tbb::parallel_for(std::size_t{0}, neighbours.size(), [&](std::size_t head) {
    std::vector<std::uint32_t>& rows = neighbours[head];
    for (const std::string& word : last_lists[head]) {
      if (const std::optional<std::uint32_t> row = row_of(index, word)) rows.push_back(*row);
    }
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  });
}

/// The rows that take part, numbered afresh so that the sweeps touch no others: first those that move, in order.
struct Nodes {
  explicit Nodes(const Neighbours& neighbours) : of_row(neighbours.size(), kNone) {
    for (std::uint32_t row = 0; row < neighbours.size(); ++row) {
      if (!neighbours[row].empty()) add(row);
    }
    moving = rows.size();
    for (const auto& list : neighbours) std::ranges::for_each(list, [&](std::uint32_t row) { add(row); });
  }

  void add(std::uint32_t row) {
    if (of_row[row] != kNone) return;
    of_row[row] = static_cast<std::uint32_t>(rows.size());
    rows.push_back(row);
  }

  static constexpr std::uint32_t kNone = ~0U;
  std::vector<std::uint32_t> of_row;
  std::vector<std::uint32_t> rows;
  std::size_t moving = 0;
};

void retrofit_strip(WordVectors& vectors, std::size_t first_column, const Nodes& nodes, const RetrofitSystem& system,
                    std::uint64_t sweeps) {
  const std::size_t columns = std::min(kStripColumns, vectors.dimensions - first_column);
  const auto strip = [&](std::size_t node) { return vectors.row(nodes.rows[node]).subspan(first_column, columns); };
  OwnedMatrix<float> observed(nodes.rows.size(), padded(columns));
  for (std::size_t node = 0; node < nodes.rows.size(); ++node) {
    std::ranges::copy(strip(node), observed.row(node).begin());
  }
  OwnedMatrix<float> moved = observed;
  for (std::uint64_t sweep = 0; sweep < sweeps; ++sweep) {
    retrofit_sweep(system, observed.view(), moved.view(), moved.edit(), 0, nodes.moving);
  }
  for (std::size_t node = 0; node < nodes.moving; ++node) {
    std::ranges::copy(moved.row(node).first(columns), strip(node).begin());
  }
}

}  // namespace

std::vector<WordLists> read_lists(std::span<const std::string> sources) {
  std::vector<WordLists> lists;
  for (const std::string& source : sources) {
    WordLists& lexicon = lists.emplace_back();
    lexicons::read_word_lists(source, [&](auto words) { lexicon.emplace_back(words.begin(), words.end()); });
  }
  return lists;
}

Neighbours find_neighbours(std::span<const WordLists> lexicons, std::span<const std::string> words) {
  const RowIndex index(words);
  Neighbours neighbours(words.size());
  for (const WordLists& lexicon : lexicons) add_lexicon(lexicon, index, neighbours);
  return neighbours;
}

void retrofit(WordVectors& vectors, const Neighbours& neighbours, const RetrofitOptions& options) {
  vectors.normalize_rows();
  const Nodes nodes(neighbours);
  const auto moving = std::span(nodes.rows).first(nodes.moving);
  const std::vector own(moving.size(), static_cast<float>(options.alpha / (options.alpha + options.beta)));
  OwnedSparseMatrix pulls;
  for (const std::uint32_t row : moving) {
    const float pull = (1 - own.front()) / static_cast<float>(neighbours[row].size());
    for (const std::uint32_t neighbour : neighbours[row]) pulls.add(nodes.of_row[neighbour], pull);
    pulls.end_row();
  }

  tbb::parallel_for(std::size_t{0}, vectors.dimensions, kStripColumns, [&](std::size_t first_column) {
    retrofit_strip(vectors, first_column, nodes, {own, pulls.view()}, options.sweeps);
  });
}

}  // namespace freshet::vectors
