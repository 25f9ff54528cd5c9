#include "operators/retrofit.hpp"

#include <Eigen/LU>
#include <gtest/gtest.h>

#include <random>

namespace freshet {
namespace {

constexpr std::uint32_t kNodes = 30;

// Any directed graph, with one number for each node's vector.
struct Problem final : RetrofitGraph, RetrofitVectors {
  Pulls pulls(std::uint32_t node) const override {
    Pulls found;
    for (std::uint32_t other = 0; other < kNodes; ++other) {
      if (beta(node, other) > 0) found.edges.push_back({other, beta(node, other)});
    }
    return found;
  }
  std::vector<Pull> dependents(std::uint32_t node) const override {
    std::vector<Pull> found;
    for (std::uint32_t other = 0; other < kNodes; ++other) {
      if (beta(other, node) > 0) found.push_back({other, beta(other, node) * pulls(other).own_share()});
    }
    return found;
  }

  std::size_t width() const override { return 1; }
  bool has(std::uint32_t /*node*/) const override { return true; }
  void add_observed(std::uint32_t node, float weight, std::span<float> sum) const override {
    sum[0] += weight * observed[node];
  }
  void add_current(std::uint32_t node, float weight, std::span<float> sum) const override {
    sum[0] += weight * current[node];
  }
  void set_current(std::uint32_t node, std::span<const float> vector, float /*degree*/) override {
    current[node] = vector[0];
    ++updates;
  }

  // Changes a node's vector or one of its edges, and returns the node.
  std::uint32_t mutate(std::mt19937& random) {
    const std::uint32_t node = random() % kNodes;
    if (random() % 2 == 0) {
      observed[node] = std::uniform_real_distribution<float>(-1, 1)(random);
    } else {
      beta(node, (node + 1 + random() % 5) % kNodes) = static_cast<float>(random() % 3) / 2;
    }
    return node;
  }

  // (1 + Σ β) q - Σ β q′ = q̂
  Eigen::VectorXf solved() const {
    Eigen::MatrixXf system = -beta;
    system.diagonal() = beta.rowwise().sum().array() + 1;
    return system.partialPivLu().solve(observed);
  }

  Eigen::MatrixXf beta = Eigen::MatrixXf::Zero(kNodes, kNodes);
  Eigen::VectorXf observed = Eigen::VectorXf::Zero(kNodes);
  Eigen::VectorXf current = Eigen::VectorXf::Zero(kNodes);
  int updates = 0;
};

class Retrofit : public testing::TestWithParam<unsigned> {};
INSTANTIATE_TEST_SUITE_P(Seeds, Retrofit, testing::Range(0U, 4U));

TEST_P(Retrofit, IncrementalUpdatesFollowADirectSolve) {
  std::mt19937 random(GetParam());
  Problem problem;
  Worklist worklist;
  IncrementalRetrofit retrofit(problem, problem, worklist, 1e-5F);
  for (int step = 1; step <= 200; ++step) {
    retrofit.update(problem.mutate(random));
    retrofit.relax(random() % 10);  // Leaves a backlog, as a busy writer does.
    if (step % 20 != 0) continue;
    retrofit.relax(~std::size_t{0});
    ASSERT_LT((problem.current - problem.solved()).cwiseAbs().maxCoeff(), 2e-4) << "step " << step;
  }
}

TEST_P(Retrofit, SweepsReachADirectSolve) {
  std::mt19937 random(GetParam());
  Problem problem;
  for (int step = 0; step < 200; ++step) problem.mutate(random);
  std::vector<float> own;
  OwnedSparseMatrix pulls;
  OwnedMatrix<float> observed(kNodes, kLanes);
  for (std::uint32_t node = 0; node < kNodes; ++node) {
    own.push_back(problem.pulls(node).own_share());
    for (const Pull edge : problem.pulls(node).edges) pulls.add(edge.node, edge.weight * own.back());
    pulls.end_row();
    observed.row(node)[0] = problem.observed[node];
  }
  OwnedMatrix<float> q = observed;
  for (int sweep = 0; sweep < 60; ++sweep) {
    retrofit_sweep({own, pulls.view()}, observed.view(), q.view(), q.edit(), 0, kNodes);
  }
  const Eigen::VectorXf solved = problem.solved();
  for (std::uint32_t node = 0; node < kNodes; ++node) EXPECT_NEAR(q.row(node)[0], solved[node], 1e-4);
}

TEST(IncrementalRetrofit, StopsWhereAChangeHasFadedBelowTheTolerance) {
  Problem chain;
  for (std::uint32_t node = 1; node < kNodes; ++node) chain.beta(node, node - 1) = 1;
  chain.observed[0] = 1;
  Worklist worklist;
  IncrementalRetrofit retrofit(chain, chain, worklist, 0.1F);
  retrofit.update(0);
  retrofit.relax(~std::size_t{0});
  EXPECT_EQ(chain.updates, 4);  // 1, 1/2, 1/4 and 1/8.
}

}  // namespace
}  // namespace freshet
