#pragma once

#include <functional>

#include "engine/store/link_graph.hpp"
#include "operators/retrofit.hpp"

namespace freshet {

/// The link graph, in which the mean of an article's neighbours pulls at half the weight of its own vector.
class ArticleGraph final : public RetrofitGraph {
 public:
  static constexpr float kPull = 0.5F;
  /// Each leaves at most a third of the error.
  static constexpr std::size_t kSweeps = 5;

  /// `degree_of` gives an article's last Pulls::degree, or 0.
  ArticleGraph(LinkGraph links, std::function<float(std::uint32_t)> degree_of)
      : links_(links), degree_of_(std::move(degree_of)) {}

  Pulls pulls(std::uint32_t article) const override;
  std::vector<Pull> dependents(std::uint32_t article) const override;

  /// The share of one neighbour's moves that the article follows.
  float sensitivity(std::uint32_t article) const { return kPull / (1 + kPull) / std::max(degree_of_(article), 1.0F); }

 private:
  LinkGraph links_;
  std::function<float(std::uint32_t)> degree_of_;
};

}  // namespace freshet
