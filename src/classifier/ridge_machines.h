#pragma once

#include "classifier/ridge.h"

namespace patchlex {

// Chooses C and moves `weights` as ChooseSetting() does, and validates that choice: no held-out
// score comes from a setting that its item helped to choose.
Machines RidgeMachines(RidgeProblem problem, std::vector<float>& weights, int steps,
                       const Context& context);

}  // namespace patchlex
