#include "linalg/lasso.h"

#include <cmath>
#include <utility>

#include "core/numeric.h"
#include "kernels/solver_steps.h"
#include "kernels/vector_ops.h"

namespace patchlex {

void LassoSolver::Solve(std::span<const float> c, float lambda, float ridge) {
  words_.clear();
  weights_.clear();
  signs_.clear();
  cholesky_.Truncate(0);
  residual_.assign(c.begin(), c.end());
  const float slack = 1e-5F * std::abs(c[kernels::ArgMaxAbs(c)]);  // Above the residual's rounding.

  // Similar words compete in the plain lasso, but under a ridge they share, and enter together.
  const int batch = ridge > 0 ? 8 : 1;

  // The objective falls at every step, so only rounding could make this cycle.
  for (int steps_left = 4 * Size(c) + 16; steps_left > 0; --steps_left) {
    const int settled = Size(words_);
    while (Size(words_) < settled + batch) {
      const int word = kernels::ArgMaxAbs(residual_);
      if (!(std::abs(residual_[word]) > lambda + slack)) break;
      words_.push_back(word);
      weights_.push_back(0);
      signs_.push_back(std::copysign(1.0F, std::exchange(residual_[word], 0)));
    }
    if (!SolveActive(c, lambda, ridge, settled)) return;
    UpdateResidual(c);
  }
}

// Moves to the optimum over the active words. Returns false if none past `settled` can enter.
bool LassoSolver::SolveActive(std::span<const float> c, float lambda, float ridge, int settled) {
  for (bool has_moved = false; has_moved || Size(words_) > settled;) {
    const int size = Size(words_);
    for (int i = cholesky_.size(); i < size; ++i) {
      cholesky_.Append([&](int j) { return gram_(words_[j], words_[i]) + (j == i ? ridge : 0); });
    }
    target_.resize(size);
    for (int i = 0; i < size; ++i) target_[i] = double{c[words_[i]]} - lambda * signs_[i];
    cholesky_.Solve(target_);

    double step = 1;
    int blocker = -1;
    for (int i = 0; i < size; ++i) {
      if (target_[i] * signs_[i] > 0) continue;
      const double crossing = weights_[i] == 0 ? 0 : weights_[i] / (weights_[i] - target_[i]);
      if (crossing <= step) step = crossing, blocker = i;
    }
    for (int i = 0; i < size; ++i) {
      weights_[i] += static_cast<float>(step * (target_[i] - weights_[i]));
    }
    if (blocker < 0) return true;

    words_.erase(words_.begin() + blocker);
    weights_.erase(weights_.begin() + blocker);
    signs_.erase(signs_.begin() + blocker);
    cholesky_.Truncate(blocker);
    has_moved |= step > 0;
  }
  return false;
}

void LassoSolver::UpdateResidual(std::span<const float> c) {
  terms_.assign(1, c.data());
  factors_.assign(1, 1);
  for (int i = 0; i < Size(words_); ++i) {
    terms_.push_back(gram_[words_[i]].data());
    factors_.push_back(-weights_[i]);
  }
  kernels::WeightedSum(terms_, factors_, residual_);
  for (const int word : words_) residual_[word] = 0;
}

}  // namespace patchlex
