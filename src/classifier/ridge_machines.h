#pragma once

#include "classifier/ridge.h"

namespace patchlex {

// Moves `weights` as ChooseWeights() does, and validates that choice: no held-out score comes from
// weights that its item helped to choose.
Machines RidgeMachines(RidgeProblem problem, std::vector<float>& weights, int steps,
                       const Context& context);

}  // namespace patchlex
