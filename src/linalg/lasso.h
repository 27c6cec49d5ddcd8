// The lasso in its Gram form, which every sparse coder and dictionary learner shares:
//
//   minimise over z:  ½·zᵀ(G + ridge·I)z − cᵀz + λ‖z‖₁,   G = BᵀB and c = Bᵀx for the plain one.
//
// An active-set method: add the words that violate optimality most, solve with the active signs
// fixed, and drop words whose sign would flip. It ends at the optimum, not near it.

#pragma once

#include <span>
#include <vector>

#include "linalg/cholesky.h"
#include "patchlex/matrix.h"

namespace patchlex {

class LassoSolver {
 public:
  // `gram` must outlive the solver.
  explicit LassoSolver(FloatView gram) : gram_(gram) {}

  void Solve(std::span<const float> c, float lambda, float ridge = 0);

  // The solution's non-zero entries.
  std::span<const int> words() const { return words_; }
  std::span<const float> weights() const { return weights_; }

 private:
  bool SolveActive(std::span<const float> c, float lambda, float ridge, int settled);
  void UpdateResidual(std::span<const float> c);

  FloatView gram_;
  std::vector<int> words_;
  std::vector<float> weights_;
  std::vector<float> signs_;
  GrowingCholesky cholesky_;
  std::vector<double> target_;
  std::vector<const float*> terms_;
  std::vector<float> factors_;
  std::vector<float> residual_;  // c − Gz, and 0 at the active words.
};

}  // namespace patchlex
