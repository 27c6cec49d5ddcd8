// Two-class support vector machines, solved in the dual. A machine is f(x) = Σ βᵢ·κ(xᵢ, x) + bias.

#pragma once

#include <vector>

#include "core/random.h"
#include "patchlex/matrix.h"

namespace patchlex {

struct SvmTask {
  std::vector<float> signs;  // ±1 for each item.
  std::vector<float> costs;  // Each item's C; 0 holds it out.
  float tolerance;
};

struct SvmSolution {
  std::vector<float> betas;  // Empty, or a start for the next solve on the same items.
  float bias = 0;
  std::vector<float> margins;  // f at every item, the held-out ones included.
};

// Both take the kernel between every pair of items.
using SvmSolver = void (*)(FloatView gram, const SvmTask& task, Random random,
                           SvmSolution& solution);

// LIBLINEAR's default problem, by dual coordinate descent (Hsieh et al.):
//
//   minimise  ½‖w‖² + ½·bias² + Σ Cᵢ·max(0, 1 − yᵢ·(w·xᵢ + bias))².
void SolveLinearSvm(FloatView gram, const SvmTask& task, Random random, SvmSolution& solution);

// LIBSVM's problem, with the hinge loss and a free bias.
void SolveKernelSvm(FloatView gram, const SvmTask& task, Random random, SvmSolution& solution);

}  // namespace patchlex
