// Hard assignment, or vector quantisation: 1 at the nearest word.

#pragma once

#include "coding/local_coder.h"

namespace patchlex {

class HardCoder : public LocalCoder {
 public:
  using Options = NoOptions;

  HardCoder(const Options& /*options*/, const Codebook& codebook, const CoderTraits& traits = {})
      : LocalCoder(codebook, 1, traits) {}

 private:
  int Weigh(const Neighborhood& /*near*/, std::span<float> weights) const override {
    weights[0] = 1;
    return 1;
  }
};

}  // namespace patchlex
