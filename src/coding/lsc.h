// Localised soft assignment (Liu, Wang and Liu): exp(−β·d²) over the k nearest words, scaled to
// sum to 1.

#pragma once

#include "coding/local_coder.h"
#include "kernels/vector_ops.h"

namespace patchlex {

class LscCoder final : public LocalCoder {
 public:
  struct Options {
    int neighbors = 5;
    float beta = 10;

    void Declare(OptionTable& table) {
      table.Add("neighbors", neighbors, {1, 1024}, "The nearest words that get a weight.");
      table.Add("beta", beta, {0, 1e9}, "β in exp(−β·d²).");
    }
  };

  LscCoder(const Options& options, const Codebook& codebook)
      : LocalCoder(codebook, options.neighbors), beta_(options.beta) {}

 private:
  int Weigh(const Neighborhood& near, std::span<float> weights) const override {
    kernels::Softmin(beta_, near.squared_distances, weights);
    return Size(weights);
  }

  float beta_;
};

}  // namespace patchlex
