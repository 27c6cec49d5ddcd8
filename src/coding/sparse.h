// Sparse coding, as in ScSPM (Yang et al.):
//
//   minimise over z:  ½‖x − Bz‖² + λ‖z‖₁.
//
// Its words are learnt for this objective: see codebook/dictionary.h.

#pragma once

#include "coding/coder.h"
#include "coding/lasso_dictionary.h"

namespace patchlex {

class SparseCoder final : public Coder {
 public:
  struct Options {
    float sparsity = 0.15F;
    int dictionary_iterations = 10;

    void Declare(OptionTable& table) {
      table.Add("sparsity", sparsity, {1e-6, 1e6}, "λ, the weight of the sum of magnitudes.");
      table.Add("dictionary_iterations", dictionary_iterations, {0, 1000},
                "Rounds of coding the sample and refitting the words.");
    }
  };

  SparseCoder(const Options& options, const Codebook& codebook)
      : Coder(codebook, {.pools_magnitudes = true}),
        sparsity_(options.sparsity),
        dictionary_(words()) {}

  void Encode(const DescriptorView& descriptors, CodeSink& sink) const override {
    dictionary_.Encode(descriptors.values, sparsity_, {}, sink);
  }

 private:
  float sparsity_;
  LassoDictionary dictionary_;
};

}  // namespace patchlex
