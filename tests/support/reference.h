// Plain double-precision linear algebra for the references.

#pragma once

#include <Eigen/Core>

#include "patchlex/matrix.h"

namespace patchlex::test {

using Dense = Eigen::MatrixXd;

Dense ToDense(FloatView view);

struct Svd {
  Dense u;
  Eigen::VectorXd sigma;
  Dense v;
};
Svd Decompose(const Dense& a);

Dense ShrinkSingularValues(const Dense& a, double threshold);

// For symmetric positive definite a.
Dense Solve(const Dense& a, const Dense& b);

// How far z is from minimising smooth(z) + λ‖z‖₁, given the smooth part's gradient at z.
double LassoViolation(const Dense& z, const Dense& gradient, double lambda,
                      bool nonnegative = false);

}  // namespace patchlex::test
