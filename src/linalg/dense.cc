#include "linalg/dense.h"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <cmath>

namespace patchlex {
namespace {

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <typename T>
Eigen::MatrixXd ToEigen(MatrixView<const T> view) {
  return Eigen::MatrixXd::NullaryExpr(
      view.rows(), view.cols(), [=](Eigen::Index i, Eigen::Index j) {
        return static_cast<double>(view(static_cast<int>(i), static_cast<int>(j)));
      });
}

Matrix<double> FromEigen(const Eigen::MatrixXd& source) {
  Matrix<double> matrix(static_cast<int>(source.rows()), static_cast<int>(source.cols()));
  Eigen::Map<RowMajor>(matrix.data(), source.rows(), source.cols()) = source;
  return matrix;
}

}  // namespace

Spectrum DecomposeSymmetric(MatrixView<const double> matrix) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(ToEigen(matrix));
  const Eigen::VectorXd values = solver.eigenvalues().reverse();
  return {{values.begin(), values.end()},
          FromEigen(solver.eigenvectors().rowwise().reverse().transpose())};
}

std::vector<double> SolveLeastSquares(MatrixView<const double> a, std::span<const double> b) {
  const Eigen::VectorXd x =
      ToEigen(a).householderQr().solve(Eigen::Map<const Eigen::VectorXd>(b.data(), a.rows()));
  return {x.begin(), x.end()};
}

Matrix<double> SmallerGram(FloatView a) {
  Eigen::MatrixXd tall = ToEigen(a);
  if (a.rows() < a.cols()) tall.transposeInPlace();
  return FromEigen(tall.transpose() * tall);
}

std::vector<double> SingularValues(FloatView a) {
  std::vector<double> values = DecomposeSymmetric(SmallerGram(a)).values;
  for (double& value : values) value = std::sqrt(std::max(value, 0.0));
  return values;
}

}  // namespace patchlex
