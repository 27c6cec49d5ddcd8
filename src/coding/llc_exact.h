// Locality-constrained linear coding (Wang et al.) in its exact form, over all the words B:
//
//   minimise ‖x − Bz‖² + λ·‖exp(d/δ) ⊙ z‖²  with Σz = 1.
//
// With A = B − x and s = exp(−d/δ), the solution is z ∝ s ⊙ y, where
//
//   (λI + diag(s)·AᵀA·diag(s))·y = s.
//
// Conjugate gradients solve that for a block of descriptors at once, by matrix products alone.

#pragma once

#include "coding/coder.h"

namespace patchlex {

class ExactLlcCoder final : public Coder {
 public:
  struct Options {
    float locality = 1e-3F;
    float delta = 0.15F;
    float tolerance = 1e-3F;

    void Declare(OptionTable& table) {
      table.Add("locality", locality, {1e-9, 1e6}, "λ, the weight of the locality penalty.");
      table.Add("delta", delta, {1e-3, 1e9}, "δ: the penalty grows e-fold over this distance.");
      table.Add("tolerance", tolerance, {1e-6, 1},
                "The relative residual at which the solver stops.");
    }
  };

  ExactLlcCoder(const Options& options, const Codebook& codebook);

  void Encode(const DescriptorView& descriptors, CodeSink& sink) const override;

 private:
  struct Block;

  void Start(FloatView descriptors, Block& block) const;
  void Step(Block& block) const;

  Options options_;
  WordScorer scorer_;
  kernels::PaddedMatrix centred_words_;
  kernels::PackedVectors packed_words_;
};

}  // namespace patchlex
