// Encoding many items: for a caller, as a stream, or into a store.

#pragma once

#include "linalg/vector_store.h"
#include "patchlex/model.h"
#include "pipeline/encoder.h"

namespace patchlex {

enum class Output { kScores, kVectors };

// An outcome's `item` is its place among `items`.
void StreamOutcomes(const Model& model, Output output, Items items, const Context& context,
                    const OutcomeHandler& handle);

struct Placement {
  Precision precision = Precision::kFloats;
  std::filesystem::path folder = {};  // Empty means memory.
};

StoreShape ShapeOf(const Encoder& encoder, int rows, Precision precision);

// For each encoder, a row per item, with all its blocks at a weight of 1. Uses the context's cache.
std::vector<std::unique_ptr<VectorStore>> StoreVectors(std::vector<Encoder> encoders, Items items,
                                                       const Placement& placement,
                                                       const Context& context);

}  // namespace patchlex
