#include "pipelines/vectors/retrofit.hpp"

#include <algorithm>
#include <optional>

#include "operators/retrofit/retrofit.hpp"
#include "operators/text/unicode.hpp"
#include "pipelines/lexicons/word_lists.hpp"

namespace freshet::vectors {
namespace {

void add_lexicon(const std::string& lexicon, const RowIndex& index, Neighbours& neighbours) {
  const auto row_of = [&](const std::string& word) {
    const std::optional<std::uint32_t> row = index.find(word);
    return row ? row : index.find(to_lower(word));
  };
  std::vector<std::size_t> earlier;
  for (const auto& list : neighbours) earlier.push_back(list.size());
  lexicons::read_word_lists(lexicon, [&](std::span<const std::string> words) {
    const std::optional<std::uint32_t> head = row_of(words.front());
    if (!head) return;
    neighbours[*head].resize(earlier[*head]);
    for (const std::string& word : words.subspan(1)) {
      if (const std::optional<std::uint32_t> row = row_of(word)) neighbours[*head].push_back(*row);
    }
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

}  // namespace

Neighbours read_neighbours(std::span<const std::string> lexicons, std::span<const std::string> words) {
  const RowIndex index(words);
  Neighbours neighbours(words.size());
  for (const std::string& lexicon : lexicons) add_lexicon(lexicon, index, neighbours);
  for (auto& list : neighbours) {
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }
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

  OwnedMatrix<float> observed(nodes.rows.size(), padded(vectors.dimensions));
  for (std::size_t node = 0; node < nodes.rows.size(); ++node) {
    std::ranges::copy(vectors.row(nodes.rows[node]), observed.row(node).begin());
  }
  OwnedMatrix<float> moved = observed;
  for (std::uint64_t sweep = 0; sweep < options.sweeps; ++sweep) {
    retrofit_sweep({own, pulls.view()}, observed.view(), moved.view(), moved.edit(), 0, moving.size());
  }
  for (std::size_t node = 0; node < moving.size(); ++node) {
    std::ranges::copy(moved.row(node).first(vectors.dimensions), vectors.row(moving[node]).begin());
  }
}

}  // namespace freshet::vectors
