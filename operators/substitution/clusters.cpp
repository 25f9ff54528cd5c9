#include "operators/substitution/clusters.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "operators/algebra/kernels.hpp"

namespace freshet::substitution {
namespace {

constexpr std::size_t kMostSeeds = 20;
constexpr std::size_t kRowsPerSeed = 10;
constexpr int kRounds = 6;
/// Two groups are one if their rows are this share as near to the other's as to their own.
constexpr float kMergingLikeness = 0.53F;
/// A group with fewer rows, or a smaller share of them, may be chance.
constexpr std::size_t kLeastRows = 4;
constexpr std::size_t kLeastShareOneIn = 40;

struct Group {
  Cluster members;
  std::vector<float> sum;

  float size() const { return static_cast<float>(members.size()); }
  /// The mean cosine of two of its rows.
  float cohesion() const { return (dot(sum, sum) - size()) / (size() * (size() - 1)); }
};

float likeness(const Group& a, const Group& b) {
  constexpr float kLeastCohesion = 1e-3F;
  const float own = std::max(a.cohesion(), kLeastCohesion) * std::max(b.cohesion(), kLeastCohesion);
  return dot(a.sum, b.sum) / (a.size() * b.size()) / std::sqrt(own);
}

/// One round of k-means.
void reassign(Matrix<const float> rows, const Cluster& all, std::vector<Group>& groups) {
  std::vector<std::vector<float>> centres;
  for (Group& group : groups) {
    normalize(centres.emplace_back(std::move(group.sum)));
    group = {{}, std::vector<float>(rows.columns)};
  }
  std::vector<float> cosines(groups.size());
  for (const std::uint32_t row : all) {
    std::ranges::transform(centres, cosines.begin(), [&](const auto& centre) { return dot(centre, rows.row(row)); });
    Group& nearest = groups[static_cast<std::size_t>(std::ranges::max_element(cosines) - cosines.begin())];
    nearest.members.push_back(row);
    add_scaled(rows.row(row), 1, nearest.sum);
  }
}

/// The largest stays in any case.
void drop_smaller_than(std::size_t size, std::vector<Group>& groups) {
  const std::size_t least = std::min(size, std::ranges::max_element(groups, {}, &Group::size)->members.size());
  std::erase_if(groups, [&](const Group& group) { return group.members.size() < least; });
}

/// Says whether any two were alike enough.
bool merge_likest(std::vector<Group>& groups) {
  float highest = kMergingLikeness;
  std::size_t kept = 0;
  std::size_t merged = 0;
  for (std::size_t b = 1; b < groups.size(); ++b) {
    for (std::size_t a = 0; a < b; ++a) {
      const float pair = likeness(groups[a], groups[b]);
      if (pair <= highest) continue;
      highest = pair;
      kept = a;
      merged = b;
    }
  }
  if (merged == 0) return false;
  std::ranges::copy(groups[merged].members, std::back_inserter(groups[kept].members));
  add_scaled(groups[merged].sum, 1, groups[kept].sum);
  groups.erase(groups.begin() + static_cast<std::ptrdiff_t>(merged));
  return true;
}

}  // namespace

std::vector<Cluster> find_clusters(Matrix<const float> rows) {
  Cluster all;
  for (std::uint32_t row = 0; row < rows.rows; ++row) {
    if (inverse_length(rows.row(row)) > 0) all.push_back(row);
  }
  if (all.empty()) return {};
  std::vector<Group> groups;
  for (const std::uint32_t seed : std::span(all).first(std::min(all.size() / kRowsPerSeed + 1, kMostSeeds))) {
    groups.push_back({{seed}, {rows.row(seed).begin(), rows.row(seed).end()}});
  }
  for (int round = 0; round < kRounds; ++round) reassign(rows, all, groups);
  drop_smaller_than(kLeastRows, groups);
  for (bool merged = true; merged;) merged = merge_likest(groups);
  drop_smaller_than(all.size() / kLeastShareOneIn, groups);
  reassign(rows, all, groups);
  drop_smaller_than(1, groups);

  std::vector<Cluster> clusters;
  std::vector<float> typicality(rows.rows);
  for (Group& group : groups) {
    for (const std::uint32_t row : group.members) typicality[row] = dot(group.sum, rows.row(row));
    std::ranges::stable_sort(group.members, std::greater(), [&](std::uint32_t row) { return typicality[row]; });
    clusters.push_back(std::move(group.members));
  }
  std::ranges::stable_sort(clusters, std::greater(), [](const Cluster& cluster) { return cluster.size(); });
  return clusters;
}

}  // namespace freshet::substitution
