// Tangent-plane refinement, from "Saliency aware locality-preserving coding": a word that lies at
// the edge of its nearest descriptors moves in among them.
//
// Over a word's 5·log₁₀N nearest descriptors, v is the sum of the unit vectors towards them, and
// p is the share of them on v's positive side. While p ≥ threshold, the word moves by step·v.

#pragma once

#include "core/option_table.h"
#include "linalg/word_search.h"
#include "patchlex/context.h"

namespace patchlex {

struct RefinementOptions {
  int iterations = 0;
  float threshold = 0.9F;
  float step = 1e-3F;

  void Declare(OptionTable& table) {
    table.Add("iterations", iterations, {0, 10000},
              "Steps of tangent-plane refinement after k-means, at most. 0 turns it off.");
    table.Add("threshold", threshold, {0, 1},
              "A word moves while this share of its nearest descriptors lies on one side of it. "
              "The paper's prose gives 0.9, and its formula 0.1.");
    table.Add("step", step, {0, 1e6}, "τ, the length of a step per unit of v.");
  }
};

void RefineWords(const RefinementOptions& options, FloatView points, SearchMode mode,
                 const Context& context, Matrix<float>& words);

}  // namespace patchlex
