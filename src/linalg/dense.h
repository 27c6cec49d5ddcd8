// Small factorisations in double precision. This is the one place that uses Eigen.

#pragma once

#include <span>
#include <vector>

#include "patchlex/matrix.h"

namespace patchlex {

struct Spectrum {
  std::vector<double> values;  // Largest first.
  Matrix<double> vectors;      // One per row.
};

Spectrum DecomposeSymmetric(MatrixView<const double> matrix);

// The x that minimises ‖a·x − b‖.
std::vector<double> SolveLeastSquares(MatrixView<const double> a, std::span<const double> b);

// a·aᵀ or aᵀ·a, whichever is smaller; aᵀ·a for a square matrix.
Matrix<double> SmallerGram(FloatView a);

// Largest first.
std::vector<double> SingularValues(FloatView a);

}  // namespace patchlex
