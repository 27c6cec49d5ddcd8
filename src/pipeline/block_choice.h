// How the coder "auto" weighs its blocks: see classifier/ridge.h for the mathematics.

#pragma once

#include "pipeline/budget.h"

namespace patchlex {

// The encoder's weights, scaled to sum to 1.
std::vector<float> StartingWeights(const Encoder& encoder);

// Drops the blocks whose weight is 0.
void Reweigh(std::span<const float> weights, Encoder& encoder);

// One encoder's vectors, at its present weights, wherever the budget puts them.
std::unique_ptr<VectorStore> StoreAlone(const Encoder& encoder, Items items, const Budget& budget);

// Each block's Gram matrix. Changes the store's weights.
std::vector<kernels::PaddedMatrix> BlockGrams(VectorStore& vectors, int blocks,
                                              const Context& context);

// Reweighs the encoder, and marks the sample's groups as spent. Returns the sample's C.
double ChooseBlocksOnSample(Items items, ClassifierTraining& training, const Budget& budget,
                            Encoder& encoder);

}  // namespace patchlex
