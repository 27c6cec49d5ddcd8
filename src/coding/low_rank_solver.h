// Low-rank sparse coding of one region (Zhang et al., "Low-rank sparse coding for image
// classification"). X holds its n descriptors and D its m words, as columns:
//
//   minimise over Z:  ½‖X − DZ‖²_F + λ₁‖Z‖_* + λ₂‖Z‖₁,  optionally with Z ≥ 0.
//
// The inexact augmented Lagrangian method keeps a low-rank copy Z₁, a sparse copy Z₂ and a fitted
// copy Z₃, and pulls them together with multipliers Y₁, Y₂ and a penalty u. The result is Z₂.

#pragma once

#include "core/option_table.h"
#include "kernels/product.h"
#include "linalg/singular_value_shrinker.h"
#include "patchlex/solve_summary.h"

namespace patchlex {

// Keeps its buffers from one region to the next.
class LowRankSolver {
 public:
  struct Options {
    float lambda1 = 0.1F;
    float lambda2 = 0.2F;
    int spared = 0;
    bool nonnegative = true;
    float tolerance = 0.06F;
    int max_iterations = 1000;
    float penalty = 2;
    float penalty_growth = 1;
    float relaxation = 1.7F;

    void Declare(OptionTable& table);
  };

  // `x` and `d` hold one descriptor and one word per row. The summary's objective and rank are
  // left for Assess().
  SolveSummary Solve(const Options& options, FloatView x, FloatView d);

  // m × n.
  FloatView codes() const { return z2_; }

  void Assess(const Options& options, FloatView x, FloatView d, SolveSummary& summary);

 private:
  using Dense = kernels::PaddedMatrix;

  void Factor(float u, int copies);

  float penalty_ = 0;
  kernels::PackedVectors packed_;
  Dense gram_;         // DᵀD.
  Dense correlation_;  // DᵀX.
  Dense inverse_;      // u·(DᵀD + copies·u·I)⁻¹.
  Dense z1_, z2_, z3_;
  Dense v1_, v2_;  // Vᵢ = Z₃ − Yᵢ/u, the form in which the multipliers are cheapest to keep.
  Dense sum_, previous_;
  SingularValueShrinker shrinker_;
};

}  // namespace patchlex
