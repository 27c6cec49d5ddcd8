// Adaptive locality-constrained coding, from "Saliency aware locality-preserving coding". A
// descriptor takes more words where the codebook is dense. Over its M = 5·ln K nearest words,
//
//   p = mean of exp(−d² / 2h²) / √(2πh²),  with h the mean of d,
//   k = k_min + (k_max − k_min) / (1 + exp(−β·p̂)),  rounded,
//
// where p̂ is p standardised on the training descriptors. The k nearest get Epanechnikov weights.
// The paper's literal rule, k = 2(k_max − k_min) / (1 + exp(−β·p)) + 2·k_min − k_max, hardly
// varies.

#pragma once

#include "coding/local_coder.h"

namespace patchlex {

class AlcCoder final : public LocalCoder {
 public:
  struct Options {
    int min_neighbors = 3;
    int max_neighbors = 15;
    float beta = 1;
    bool standardize = true;

    void Declare(OptionTable& table) {
      table.Add("min_neighbors", min_neighbors, {1, 1024}, "k where the words are sparsest.");
      table.Add("max_neighbors", max_neighbors, {1, 1024}, "k where the words are densest.");
      table.Add("beta", beta, {0, 1e6}, "How steeply k rises with the density.");
      table.Add("standardize", standardize,
                "Standardise the density on the training descriptors. False is the paper's rule.");
    }
  };

  static void Calibrate(FloatView sample, Codebook& codebook);

  AlcCoder(const Options& options, const Codebook& codebook);

 private:
  int Weigh(const Neighborhood& near, std::span<float> weights) const override;

  Options options_;
  int density_neighbors_;
  float density_mean_;
  float density_deviation_;
};

}  // namespace patchlex
