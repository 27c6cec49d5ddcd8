// How unlike the training items an item is. Two things fall for a stranger: its best score, and its
// cosine to the centre of that class. Each is standardised on held-out training items; the novelty
// is their sum, standardised again and negated.

#pragma once

#include "classifier/held_out.h"
#include "core/tensors.h"
#include "linalg/vector_store.h"

namespace patchlex {

constexpr int kMaxSketchedEntries = 8192;

// The few thousand of a vector's entries on which cosines are taken.
std::vector<int> SketchedEntries(int dimension);

// Gives "centres" and "typical". Holds the SketchedEntries() of each item up to the last tested
// one.
Tensors LearnNovelty(const VectorStore& vectors, const HeldOut& held_out,
                     const Labelling& labelling, std::span<const float> offsets,
                     const Context& context);

class NoveltyScorer {
 public:
  // Checks the tensors' shapes. Their values must outlive this.
  NoveltyScorer(const Tensors& tensors, int classes, int dimension);

  float operator()(std::span<const float> vector, std::span<const float> scores) const;

 private:
  std::vector<int> entries_;
  FloatView centres_;
  FloatView typical_;  // The factors on the score and on the cosine, and a constant.
};

}  // namespace patchlex
