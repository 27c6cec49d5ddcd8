// Soft assignment (van Gemert et al.): exp(−β·d²) over all words, scaled to sum to 1.

#pragma once

#include "coding/coder.h"
#include "kernels/vector_ops.h"

namespace patchlex {

class SoftCoder final : public Coder {
 public:
  struct Options {
    float beta = 60;

    void Declare(OptionTable& table) { table.Add("beta", beta, {0, 1e9}, "β in exp(−β·d²)."); }
  };

  SoftCoder(const Options& options, const Codebook& codebook)
      : Coder(codebook), beta_(options.beta), scorer_(words()) {}

  void Encode(const DescriptorView& descriptors, CodeSink& sink) const override {
    Matrix<float> centred;
    kernels::PaddedMatrix scores;  // ½·d², up to a constant.
    for (int first = 0; first < descriptors.values.rows(); first += kCodingBlock) {
      scorer_.Score(descriptors.values.Rows(first, kCodingBlock), centred, scores);
      for (int i = 0; i < scores.rows(); ++i) {
        kernels::Softmin(2 * beta_, scores[i], scores[i]);
        sink.Add(first + i, {{}, scores[i]});
      }
    }
  }

 private:
  float beta_;
  WordScorer scorer_;
};

}  // namespace patchlex
