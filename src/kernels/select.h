// Picking the few smallest of many scores. Rows of scores are padded as a product leaves them,
// with infinity in the padding.

#pragma once

#include <limits>
#include <span>

#include "kernels/product.h"

namespace patchlex::kernels {

// A row of zeros to add to scores, with infinite padding.
inline PaddedMatrix ScoreOffsets(int count) {
  PaddedMatrix offsets;
  offsets.Reset(1, count);
  std::ranges::fill(offsets.values().subspan(count), std::numeric_limits<float>::infinity());
  return offsets;
}

constexpr int ShortlistRoom(int scores) { return Padded(scores) + kPanel; }

// Writes to `indices`, in order, the scores within `margin` of the k-th smallest, and a few more.
// Returns their number. `indices` has ShortlistRoom(). For k = 1 there are no extra ones.
int Shortlist(std::span<const float> scores, int k, float margin, int* indices);

// Of the rows of `words` that `candidates` names, the nearest to `x` and their squared distances,
// nearest first. Ties go to the earlier candidate.
void NearestAmong(std::span<const float> x, FloatView words, std::span<const int> candidates,
                  std::span<int> nearest, std::span<float> squared_distances);

}  // namespace patchlex::kernels
