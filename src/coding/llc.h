// Locality-constrained linear coding (Wang et al.), in its usual, approximate form: over the k
// nearest words B,
//
//   minimise ‖x − Bz‖² + regularization·tr(G)·‖z‖²  with Σz = 1,  where G = (B − x)ᵀ(B − x).

#pragma once

#include "coding/local_coder.h"

namespace patchlex {

class LlcCoder final : public LocalCoder {
 public:
  struct Options {
    int neighbors = 5;
    float regularization = 0.01F;

    void Declare(OptionTable& table) {
      table.Add("neighbors", neighbors, {1, 1024}, "The nearest words that rebuild a descriptor.");
      table.Add("regularization", regularization, {1e-6, 1e6},
                "The ridge, as a share of tr(G). The paper's is 0.0001.");
    }
  };

  LlcCoder(const Options& options, const Codebook& codebook)
      : LocalCoder(codebook, options.neighbors), regularization_(options.regularization) {}

 private:
  int Weigh(const Neighborhood& near, std::span<float> weights) const override {
    AffineWeights(near, words(), regularization_, weights);
    return Size(weights);
  }

  float regularization_;
};

}  // namespace patchlex
