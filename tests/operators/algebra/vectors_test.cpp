#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <deque>
#include <numeric>
#include <random>

#include "operators/algebra/kernels.hpp"
#include "operators/algebra/pmi.hpp"
#include "operators/algebra/sketch.hpp"
#include "operators/each_target.hpp"
#include "operators/word_vectors.hpp"

namespace freshet {
namespace {

using testing::FloatNear;
using testing::Pointwise;

// Multiples of 1/64 in [-1, 1], which a Half holds exactly.
OwnedMatrix<float> random_matrix(std::size_t rows, std::size_t columns, std::mt19937& random) {
  OwnedMatrix<float> matrix(rows, columns);
  for (std::size_t i = 0; i < rows; ++i) {
    for (float& x : matrix.row(i)) x = static_cast<float>(random() % 129) / 64 - 1;
  }
  return matrix;
}

OwnedMatrix<Half> halves_of(const OwnedMatrix<float>& matrix) {
  OwnedMatrix<Half> halves(matrix.rows(), matrix.columns());
  for (std::size_t i = 0; i < matrix.rows(); ++i) scale(matrix.row(i), 1, halves.row(i));
  return halves;
}

std::vector<float> values(std::span<const float> row) { return {row.begin(), row.end()}; }

class Kernels : public EachTarget {
 protected:
  std::mt19937 random_{1};
};
INSTANTIATE_TEST_SUITE_P(Targets, Kernels, Kernels::targets(), Kernels::name);

TEST_P(Kernels, DotsAndSumsEqualPlainLoopsAtEveryLength) {
  for (std::size_t size = 0; size < 70; ++size) {
    const auto m = random_matrix(2, size, random_);
    const auto h = halves_of(m);
    const float product = std::inner_product(m.row(0).begin(), m.row(0).end(), m.row(1).begin(), 0.0F);
    EXPECT_EQ(dot(m.row(0), m.row(1)), product);
    EXPECT_EQ(dot(m.row(0), h.row(1)), product);

    std::vector<float> expected = values(m.row(0));
    for (std::size_t i = 0; i < size; ++i) expected[i] += 0.75F * m.row(1)[i];
    std::vector<float> sum = values(m.row(0));
    add_scaled(m.row(1), 0.25F, sum);
    add_scaled(h.row(1), 0.5F, sum);
    EXPECT_EQ(sum, expected);
  }
}

TEST_P(Kernels, AZeroVectorStaysZero) {
  std::vector<float> zero(20);
  normalize(zero);
  EXPECT_THAT(zero, testing::Each(0));
}

TEST_P(Kernels, SumsOfRowsEqualPlainLoopsAtEveryWidth) {
  for (const std::size_t width : {16, 48, 112, 304, 320, 656}) {
    const auto m = random_matrix(9, width, random_);
    OwnedSparseMatrix terms;
    std::vector<float> expected(width);
    for (int term = 0; term < 11; ++term) {
      terms.add(random_() % m.rows(), static_cast<float>(random_() % 8));
      for (std::size_t j = 0; j < width; ++j) expected[j] += 2 * terms.weights.back() * m.row(terms.columns.back())[j];
    }
    std::vector<float> sum(width);
    add_rows({terms.columns, terms.weights}, m.view(), sum);
    add_rows({terms.columns, terms.weights}, halves_of(m).view(), sum);
    EXPECT_EQ(sum, expected);
  }
}

TEST_P(Kernels, ProductsEqualPlainLoops) {
  const auto a = random_matrix(93, 93, random_);
  const auto b = random_matrix(93, 80, random_);
  OwnedMatrix<float> product(93, 80);
  add_product(a.view(), b.view(), product.edit());
  add_transposed_product(a.view(), b.view(), product.edit());
  for (std::size_t i = 0; i < 93; ++i) {
    std::vector<float> expected(80);
    for (std::size_t k = 0; k < 93; ++k) {
      for (std::size_t j = 0; j < 80; ++j) expected[j] += (a.row(i)[k] + a.row(k)[i]) * b.row(k)[j];
    }
    ASSERT_EQ(values(product.row(i)), expected);
  }
}

TEST_P(Kernels, PositivePmiEqualsItsFormula) {
  std::vector<std::uint32_t> counters(101);
  std::vector<std::uint64_t> totals(101);
  for (auto& count : counters) count = random_() % 3 * (random_() % 50);
  for (auto& total : totals) total = 100 + random_() % 1000;
  double smoothed = 0;
  for (const auto total : totals) smoothed += std::pow(total, 0.75);
  const double sum = std::reduce(counters.begin(), counters.end());
  std::vector<float> expected;
  for (std::size_t i = 0; i < counters.size(); ++i) {
    expected.push_back(std::log(std::max(counters[i] / sum * smoothed / std::pow(totals[i], 0.75), 1.0)));
  }
  normalize(expected);

  std::vector<float> row(counters.size());
  take_counters(counters, row);
  EXPECT_THAT(counters, testing::Each(0));
  OwnedSparseMatrix sparse;
  append_positive_pmi(row, slot_scales_of(totals), sparse);
  std::vector<float> weights(row.size());
  for (std::size_t i = 0; i < sparse.columns.size(); ++i) weights[sparse.columns[i]] = sparse.weights[i];
  EXPECT_THAT(weights, Pointwise(FloatNear(1e-5F), expected));
}

TEST_P(Kernels, SketchDistancesWeighTheComponentsOnOtherSidesOfTheCentre) {
  for (const std::size_t width : {16, 144, 304}) {
    const auto m = random_matrix(71, width, random_);
    const auto h = halves_of(m);
    const std::span<const float> centre = m.row(70);
    const std::size_t words = sketch_words(width);
    std::vector<std::uint64_t> sketches(70 * words);
    std::vector<std::uint16_t> expected(70);
    std::vector<float> offsets(width);
    std::ranges::transform(m.row(0), centre, offsets.begin(), std::minus());
    const float step = std::sqrt(dot(offsets, offsets) / static_cast<float>(width)) / 1.5F;
    for (std::size_t i = 0; i < 70; ++i) {
      make_sketch(h.row(i), centre, std::span(sketches).subspan(i * words, words));
      for (std::size_t j = 0; j < width; ++j) {
        if ((m.row(i)[j] > centre[j]) == (offsets[j] > 0)) continue;
        expected[i] += std::min(3L, std::lround(std::abs(offsets[j]) / step));
      }
    }
    std::vector<std::uint16_t> distances(70);
    sketch_distances(make_probe(m.row(0), centre), sketches, distances);
    EXPECT_EQ(distances, expected);
    const auto most = static_cast<std::uint16_t>(width * 2 / 7);
    for (std::size_t from = 0; from < 70; ++from) {
      const auto next = std::find_if(&expected[from], &expected.back() + 1, [&](auto d) { return d <= most; });
      EXPECT_EQ(next_within(distances, from, most), static_cast<std::size_t>(next - expected.data()));
    }
  }
}

// Row i belongs to topic i % topics, and has half of that topic's columns.
OwnedSparseMatrix topic_rows(std::size_t rows, std::uint32_t topics, std::uint32_t columns) {
  std::mt19937 random(2);
  OwnedSparseMatrix matrix;
  for (std::uint32_t i = 0; i < rows; ++i) {
    for (std::uint32_t column = i % topics; column < columns; column += topics) {
      if (random() % 2 == 0) matrix.add(column, 0.1F);
    }
    matrix.end_row();
  }
  return matrix;
}

OwnedMatrix<float> fit_and_project(const OwnedSparseMatrix& rows, std::size_t columns, std::size_t dimensions) {
  std::deque<OwnedSparseMatrix> kept;
  const auto keep = [&](const OwnedSparseMatrix& block) { return kept.emplace_back(block).view(); };
  const Basis basis = fit_basis({rows.view()}, std::vector<float>(columns, 1), dimensions, 3, keep, in_sequence);
  return project(rows.view(), basis.view());
}

TEST(Basis, FindsTheTopicsOfTheRows) {
  const auto vectors = fit_and_project(topic_rows(200, 5, 1500), 1500, 4);
  for (std::size_t i = 1; i < vectors.rows(); ++i) {
    EXPECT_NEAR(dot(vectors.row(0), vectors.row(i)), i % 5 == 0 ? 1 : -0.25, 0.05);
  }
}

TEST(Basis, PadsTooFewRowsWithZeros) {
  const auto vectors = fit_and_project(topic_rows(3, 3, 300), 300, 8);
  EXPECT_NEAR(dot(vectors.row(0), vectors.row(0)), 1, 1e-3);
  EXPECT_THAT(values(vectors.row(0).subspan(2)), testing::Each(0));
}

}  // namespace
}  // namespace freshet
