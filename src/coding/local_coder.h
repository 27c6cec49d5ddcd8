#pragma once

#include "coding/coder.h"
#include "coding/weights.h"

namespace patchlex {

// Calls visit(i, neighborhood) for each descriptor, with its k nearest words.
template <typename Visit>
void ForEachNeighborhood(const WordSearch& search, FloatView descriptors, int k,
                         const Visit& visit) {
  Neighbors near;
  for (int first = 0; first < descriptors.rows(); first += kCodingBlock) {
    const FloatView block = descriptors.Rows(first, kCodingBlock);
    search.Find(block, k, near);
    for (int i = 0; i < block.rows(); ++i) {
      visit(first + i, Neighborhood{block[i], near.words[i], near.squared_distances[i]});
    }
  }
}

// A coder whose weights depend only on a descriptor's nearest words.
class LocalCoder : public Coder {
 public:
  void Encode(const DescriptorView& descriptors, CodeSink& sink) const override {
    std::vector<float> weights(neighbors_);
    ForEachNeighborhood(search_, descriptors.values, neighbors_,
                        [&](int i, const Neighborhood& near) {
                          const int used = Weigh(near, weights);
                          sink.Add(i, {near.words.first(used), std::span(weights).first(used)});
                        });
  }

 protected:
  LocalCoder(const Codebook& codebook, int neighbors, const CoderTraits& traits = {})
      : Coder(codebook, traits),
        neighbors_(AtMostWords("neighbors", neighbors)),
        search_(words(), codebook.search) {}

  // Weighs as many of the nearest words as it likes, and returns their number.
  virtual int Weigh(const Neighborhood& near, std::span<float> weights) const = 0;

 private:
  int neighbors_;
  WordSearch search_;
};

}  // namespace patchlex
