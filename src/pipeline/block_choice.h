// How the coder "auto" weighs its blocks: see classifier/ridge.h for the mathematics.

#pragma once

#include "pipeline/budget.h"

namespace patchlex {

// With far fewer items than values, accuracy is flat from C = 5 upwards, so C is not searched.
SvmOptions RidgeOptions(const Config& config);

// The encoder's weights, scaled to sum to 1.
std::vector<float> StartingWeights(const Encoder& encoder);

// Drops the blocks whose weight is 0.
void Reweigh(std::span<const float> weights, Encoder& encoder);

// One encoder's vectors, at its present weights, wherever the budget puts them.
std::unique_ptr<VectorStore> StoreAlone(const Encoder& encoder, Items items, const Budget& budget);

// Each block's Gram matrix. Changes the store's weights.
std::vector<kernels::PaddedMatrix> BlockGrams(VectorStore& vectors, int blocks,
                                              const Context& context);

// Returns the items of the sample's groups, in rising order: no estimate may test them.
std::vector<int> ChooseBlocksOnSample(Items items, const ClassifierTraining& training,
                                      const Budget& budget, Encoder& encoder);

}  // namespace patchlex
