// Locality-constrained and spatially regularised coding (Shabou and Le Borgne). Each descriptor
// picks k of its nearest words, in agreement with the similar descriptors beside it on the grid:
// see word_field.h for the energy. The picks are then weighed as by `lsc` or `llc`.

#pragma once

#include "coding/coder.h"
#include "coding/word_field.h"

namespace patchlex {

class LcsrcCoder final : public Coder {
 public:
  enum class Weights { kLsc, kLlc };

  struct Options {
    int neighbors = 5;
    int candidates = 10;
    float smoothness = 0.1F;
    float min_similarity = 0.7F;
    int max_sweeps = 10;
    Weights weights = Weights::kLsc;
    float beta = 10;

    void Declare(OptionTable& table) {
      table.Add("neighbors", neighbors, {1, 64}, "The words that each descriptor picks.");
      table.Add("candidates", candidates, {1, 128}, "The nearest words that it picks from.");
      table.Add("smoothness", smoothness, {0, 1e6},
                "The weight of agreeing with similar neighbours.");
      table.Add("min_similarity", min_similarity, {0, 1},
                "Neighbours whose histogram intersection is lower do not affect each other.");
      table.Add("max_sweeps", max_sweeps, {0, 1000}, "Rounds of α-expansion over all the words.");
      table.AddChoice("weights", weights, {"lsc", "llc"}, "How the picked words are weighed.");
      table.Add("beta", beta, {0, 1e9}, "β in exp(−β·d²), for lsc weights.");
    }
  };

  LcsrcCoder(const Options& options, const Codebook& codebook);

  void Encode(const DescriptorView& descriptors, CodeSink& sink) const override;

  // Links each descriptor to the similar ones left of it and above it. The grid is read from the
  // positions, in reading order; several grids may follow each other.
  std::vector<Link> FindLinks(const DescriptorView& descriptors) const;

 private:
  Options options_;
  WordSearch search_;
  Matrix<float> distances_;  // Between words.
};

}  // namespace patchlex
