// Fisher vectors (Perronnin, Sánchez and Mensink). The words are the means μ of a Gaussian mixture
// with diagonal deviations σ and priors π: see codebook/mixture.h. A code holds the posteriors γ,
// and with u = (x − μ)/σ each Gaussian sums
//
//   γ·u / √π  and  γ·(u² − 1) / √(2π).

#pragma once

#include "coding/coder.h"
#include "kernels/mixture.h"

namespace patchlex {

class FisherCoder final : public Coder {
 public:
  static constexpr int kMoments = 2;

  struct Options {
    float min_posterior = 1e-3F;
    int em_iterations = 20;
    float variance_floor = 1e-4F;

    void Declare(OptionTable& table) {
      table.Add("min_posterior", min_posterior, {1e-20, 1},
                "A Gaussian under this share of a descriptor's likeliest one is skipped.");
      table.Add("em_iterations", em_iterations, {0, 1000}, "Rounds of expectation-maximisation.");
      table.Add("variance_floor", variance_floor, {1e-8, 1},
                "The least variance, as a share of the sample's largest.");
    }
  };

  FisherCoder(const Options& options, const Codebook& codebook);

  void Encode(const DescriptorView& descriptors, CodeSink& sink) const override;
  void Accumulate(std::span<const float> x, const Code& code, std::span<float> sums) const override;

  // Each Gaussian's factors on its sums of γ·u and of γ·(u² − 1).
  FloatView scales() const { return gaussians_.scales; }

 private:
  float margin_;
  Matrix<float> centre_;
  kernels::Gaussians gaussians_;
  // −log(π·N(x)) is linear in (x, x²), for x measured from the centre.
  kernels::PackedVectors slopes_;
  kernels::PaddedMatrix offsets_;
};

}  // namespace patchlex
