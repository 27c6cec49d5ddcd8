// Hard assignment under the histogram intersection kernel κ(x, y) = Σ min(xᵢ, yᵢ) (Wu and Rehg).
// A word is a weighted mean m = Σ αⱼ·φ(xⱼ) in the kernel's feature space: see
// codebook/intersection_words.h. The nearest one minimises ½‖m‖² − Σ αⱼ·κ(x, xⱼ).
//
// On values rounded to kLevels levels, that sum is one table look-up per dimension.

#pragma once

#include "coding/coder.h"
#include "kernels/solver_steps.h"

namespace patchlex {

class IntersectionCoder final : public Coder {
 public:
  static constexpr int kLevels = 64;

  struct Options {
    int kernel_iterations = 10;
    float nu = 0.2F;

    void Declare(OptionTable& table) {
      table.Add("kernel_iterations", kernel_iterations, {0, 1000}, "Rounds of kernel k-means.");
      table.Add("nu", nu, {1e-3, 1}, "ν of each word's one-class SVM. 1 leaves the plain mean.");
    }
  };

  // The level of `value`, given the tensor "level_range": the values of the first and last level.
  static int Level(float value, FloatView range) {
    const float share = (value - range(0, 0)) / (range(0, 1) - range(0, 0));
    const int half_levels =
        static_cast<int>((share > 0 ? std::min(share, 1.0F) : 0) * 2 * (kLevels - 1));
    return (half_levels + 1) / 2;
  }

  IntersectionCoder(const Options& /*options*/, const Codebook& codebook)
      : Coder(codebook),
        range_(GetTensor(codebook.tensors, "level_range", 1, 2)),
        table_(GetTensor(codebook.tensors, "table", words().cols() * kLevels, words().rows())),
        half_norms_(GetTensor(codebook.tensors, "half_norms", 1, words().rows())) {}

  void Encode(const DescriptorView& descriptors, CodeSink& sink) const override {
    std::vector<const float*> rows(words().cols());
    const std::vector<float> ones(rows.size(), 1);
    std::vector<float> similarities(words().rows());
    for (int i = 0; i < descriptors.values.rows(); ++i) {
      for (int t = 0; t < Size(rows); ++t) {
        rows[t] = table_[t * kLevels + Level(descriptors.values(i, t), range_)].data();
      }
      kernels::WeightedSum(rows, ones, similarities);
      const int word = kernels::ArgMin(-1, similarities, half_norms_[0]);
      sink.Add(i, {{&word, 1}, {ones.data(), 1}});
    }
  }

 private:
  FloatView range_;
  FloatView table_;  // Row t·kLevels + l holds each word's Σ αⱼ·min(l, level of xⱼ in dimension t).
  FloatView half_norms_;
};

}  // namespace patchlex
