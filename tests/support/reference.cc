#include "support/reference.h"

#include <Eigen/Cholesky>
#include <Eigen/SVD>

namespace patchlex::test {

Dense ToDense(FloatView view) {
  Dense dense(view.rows(), view.cols());
  for (int i = 0; i < view.rows(); ++i) {
    for (int j = 0; j < view.cols(); ++j) dense(i, j) = view(i, j);
  }
  return dense;
}

Svd Decompose(const Dense& a) {
  const Eigen::JacobiSVD<Dense, Eigen::HouseholderQRPreconditioner> svd(
      a, Eigen::ComputeThinU | Eigen::ComputeThinV);
  return {svd.matrixU(), svd.singularValues(), svd.matrixV()};
}

Dense ShrinkSingularValues(const Dense& a, double threshold) {
  const auto [u, sigma, v] = Decompose(a);
  const Dense scaled = u * (sigma.array() - threshold).max(0).matrix().asDiagonal();
  return scaled * v.transpose();
}

Dense Solve(const Dense& a, const Dense& b) { return a.llt().solve(b); }

double LassoViolation(const Dense& z, const Dense& gradient, double lambda, bool nonnegative) {
  double worst = 0;
  for (Eigen::Index i = 0; i < z.size(); ++i) {
    const double slope = gradient(i);
    const double at_zero = (nonnegative ? -slope : std::abs(slope)) - lambda;
    worst = std::max(worst, z(i) == 0 ? at_zero : std::abs(slope + std::copysign(lambda, z(i))));
  }
  return z.allFinite() ? worst : INFINITY;
}

}  // namespace patchlex::test
