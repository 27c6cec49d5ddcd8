// The dual of a kernel SVM, two-class or one-class:
//
//   minimise over β:  ½·βᵀKβ − pᵀβ,   lower ≤ β ≤ upper,  Σβ fixed.
//
// Sequential minimal optimisation: each step moves weight between the pair of entries that
// violates optimality most.

#pragma once

#include <span>
#include <vector>

#include "patchlex/matrix.h"

namespace patchlex {

struct BoxQp {
  FloatView kernel;
  std::vector<float> linear;  // p.
  std::vector<float> lower;
  std::vector<float> upper;
};

struct BoxQpSummary {
  std::vector<float> gradient;  // Kβ − p.
  float level = 0;              // The gradient at the entries strictly between their bounds.
};

// `beta` starts feasible, and keeps its sum. Stops when no pair's gradients differ the wrong way
// by more than `tolerance`.
BoxQpSummary SolveBoxQp(const BoxQp& problem, float tolerance, std::span<float> beta);

}  // namespace patchlex
