// The ways of turning a descriptor's distances to some words into weights on those words.

#pragma once

#include <span>

#include "patchlex/matrix.h"

namespace patchlex {

// A descriptor, and the words near it with their squared distances, nearest first.
struct Neighborhood {
  std::span<const float> descriptor;
  std::span<const int> words;
  std::span<const float> squared_distances;
};

// 1 − (d / d_last)², scaled to sum to 1. If all are 0, the nearest word gets 1.
void EpanechnikovWeights(std::span<const float> squared_distances, std::span<float> weights);

// 1 − d₁ / mean(d₂ … d_k): how much nearer the nearest word is than the rest.
float Saliency(std::span<const float> squared_distances);

// The weights, summing to 1, that rebuild the descriptor best from the words B:
// z ∝ (G + regularization·tr(G)·I)⁻¹·1, with G = (B − x)ᵀ(B − x). Equal if tr(G) is 0.
void AffineWeights(const Neighborhood& near, FloatView words, float regularization,
                   std::span<float> weights);

}  // namespace patchlex
