// Least-squares machines on a weighted sum K = Σ w_b·K_b of blocks' Gram matrices:
//
//   minimise  ½‖w‖² + ½·bias² + Σ Cᵢ·(yᵢ − w·xᵢ − bias)²,  yᵢ = ±1.
//
// With P = (K + 1 + diag(1/2C))⁻¹, the coefficients of all classes are A = P·Y. Had the group g
// been left out, its residuals would be R_g = P_gg⁻¹·A_g: so validation, and its gradient by the
// blocks' weights, cost little more than training.

#pragma once

#include "classifier/machines.h"
#include "kernels/product.h"

namespace patchlex {

struct RidgeProblem {
  std::vector<kernels::PaddedMatrix> grams;  // Each over all the items.
  SvmOptions options;
  ClassifierTraining training;
};

struct RidgeSetting {
  std::vector<float> weights;  // Of the blocks.
  double c = 0;
};

class Ridge {
 public:
  // Trains on `items`. The problem must outlive this.
  Ridge(const RidgeProblem& problem, RidgeSetting setting, std::vector<int> items, Context context);

  // A row per training item, and a column per class. The biases are the columns' sums.
  FloatView coefficients() const { return coefficients_; }

  Fit ToFit(std::span<const int> tested) const;

  // Each set's rows hold the scores that it would get had it been left out. Sets list positions
  // among the training items.
  Matrix<float> HeldOutScores(const std::vector<std::vector<int>>& sets) const;

  // What comes of leaving out each group in turn.
  struct Validation {
    double loss;  // The calibrated LogLoss.
    std::vector<std::vector<int>> groups;
    Matrix<float> residuals;
    Matrix<float> slopes;  // Of the loss, by each held-out score.
  };
  Validation Validate() const;

  // Of the validation's loss, by the blocks' weights.
  std::vector<double> Gradient(const Validation& validation) const;

 private:
  kernels::PaddedMatrix Kernel(std::span<const int> rows) const;  // K + 1, with the training items.

  const RidgeProblem& problem_;
  RidgeSetting setting_;
  std::vector<int> items_;
  Context context_;
  Matrix<float> targets_;
  kernels::PaddedMatrix inverse_;
  kernels::PaddedMatrix coefficients_;
};

// Chooses C by validation on `items`, unless the options give it. Then moves `weights`, which sum
// to 1, down the gradient of the validation loss. A few short steps from the prior cannot overfit a
// small set. Weights that end up small become 0.
RidgeSetting ChooseSetting(const RidgeProblem& problem, std::vector<float> weights, int steps,
                           const std::vector<int>& items, const Context& context);

}  // namespace patchlex
