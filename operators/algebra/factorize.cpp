#include "operators/algebra/factorize.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace freshet {
namespace {

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class T>
auto mapped(Matrix<T> square) {
  const auto size = static_cast<Eigen::Index>(square.rows);
  return Eigen::Map<std::conditional_t<std::is_const_v<T>, const RowMajor, RowMajor>>(square.data, size, size);
}

}  // namespace

OwnedMatrix<float> orthonormalizer(Matrix<const float> gram) {
  // Above the rounding in a Gram matrix of floats, which could otherwise make it indefinite.
  constexpr float kRidge = 1e-6F;
  constexpr float kLeastRidge = 1e-12F;
  Eigen::MatrixXf factor = mapped(gram);
  factor.diagonal().array() += kRidge * factor.trace() + kLeastRidge;
  const Eigen::LLT<Eigen::MatrixXf> cholesky(factor);
  factor.setIdentity();
  cholesky.matrixU().solveInPlace(factor);
  OwnedMatrix<float> result(gram.rows, gram.rows);
  mapped(result.edit()) = factor;
  return result;
}

Spectrum spectrum_of(Matrix<const float> gram) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(Eigen::MatrixXf(mapped(gram)));
  const Eigen::VectorXf values = solver.eigenvalues().reverse().cwiseMax(0).cwiseSqrt();
  Spectrum spectrum{{values.begin(), values.end()}, {gram.rows, gram.rows}};
  mapped(spectrum.directions.edit()) = solver.eigenvectors().rowwise().reverse();
  return spectrum;
}

}  // namespace freshet
