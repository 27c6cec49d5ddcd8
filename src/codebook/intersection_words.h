// Wu and Rehg's codebook under the histogram intersection kernel: kernel k-means, and then each
// word m = Σ αⱼ·φ(xⱼ) is refitted to its members as a one-class SVM:
//
//   minimise over α:  ½·αᵀKα,   0 ≤ α ≤ 1/(ν·n),  Σα = 1.

#pragma once

#include "codebook/learning.h"
#include "coding/intersection.h"

namespace patchlex {

// Starts from the clusters of the codebook's words, and adds the tensors that the coder reads.
void LearnIntersectionWords(const IntersectionCoder::Options& options, const Learning& learning,
                            Codebook& codebook);

// The one-class SVM's α for these members.
std::vector<float> OneClassWeights(FloatView members, float nu);

}  // namespace patchlex
