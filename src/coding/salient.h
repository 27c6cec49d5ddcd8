// Salient coding (Huang et al.): 1 − d₁ / mean(d₂ … d_k), at the nearest word alone.

#pragma once

#include "coding/local_coder.h"

namespace patchlex {

class SalientCoder final : public LocalCoder {
 public:
  struct Options {
    int neighbors = 5;

    void Declare(OptionTable& table) {
      table.Add("neighbors", neighbors, {2, 1024},
                "The nearest word and those it is compared with.");
    }
  };

  SalientCoder(const Options& options, const Codebook& codebook)
      : LocalCoder(codebook, options.neighbors) {}

 private:
  int Weigh(const Neighborhood& near, std::span<float> weights) const override {
    weights[0] = Saliency(near.squared_distances);
    return 1;
  }
};

}  // namespace patchlex
