// Vector of locally aggregated descriptors (Jégou et al.): each word sums the residuals x − b of
// the descriptors that are nearest to it.

#pragma once

#include "coding/hard.h"
#include "kernels/vector_ops.h"

namespace patchlex {

class VladCoder final : public HardCoder {
 public:
  static constexpr int kMoments = 1;

  VladCoder(const Options& options, const Codebook& codebook)
      : HardCoder(options, codebook, {.block_size = kMoments * codebook.words().cols()}) {}

  void Accumulate(std::span<const float> x, const Code& code,
                  std::span<float> sums) const override {
    for (int i = 0; i < Size(code.weights); ++i) {
      const std::span<float> block = sums.subspan(code.word(i) * x.size(), x.size());
      kernels::AddScaled(code.weights[i], x, block);
      kernels::AddScaled(-code.weights[i], words()[code.word(i)], block);
    }
  }
};

}  // namespace patchlex
