// Times the two dense products of a basis fit, in freshet's kernels and in Eigen, on one thread.

#include <Eigen/Core>
#include <fmt/core.h>

#include <chrono>

#include "operators/algebra/kernels.hpp"

namespace {

using Dense = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

freshet::Matrix<float> view_of(Dense& matrix) {
  return {matrix.data(), static_cast<std::size_t>(matrix.rows()), static_cast<std::size_t>(matrix.cols())};
}

double milliseconds(auto work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main() {
  constexpr int kCounters = 16'384;
  constexpr int kWidth = 320;
  Dense tall = Dense::Random(kCounters, kWidth);
  Dense gram = Dense::Zero(kWidth, kWidth);
  Dense product = Dense::Zero(kCounters, kWidth);
  const double ours = milliseconds([&] {
    add_transposed_product(view_of(tall).view(), view_of(tall).view(), view_of(gram));
    add_product(view_of(tall).view(), view_of(gram).view(), view_of(product));
  });
  Dense expected = Dense::Zero(kCounters, kWidth);
  const double eigen = milliseconds([&] {
    gram.noalias() = tall.transpose() * tall;
    expected.noalias() = tall * gram;
  });
  fmt::print("freshet {:.0f} ms, Eigen {:.0f} ms: {:.1f} times as long\n", ours, eigen, eigen / ours);
  return product.isApprox(expected, 1e-4F) ? 0 : 1;
}
