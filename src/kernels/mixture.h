// The inner loops of a Gaussian mixture with diagonal covariances.

#pragma once

#include <span>

#include "kernels/product.h"

namespace patchlex::kernels {

// powers[i] = (x, x ⊙ x), for x = descriptors[i] − centre.
void CentredPowers(FloatView descriptors, std::span<const float> centre, MatrixView<float> powers);

struct Gaussians {
  PaddedMatrix means;
  PaddedMatrix inverse_deviations;
  Matrix<float> scales;  // Each Gaussian's factors (a, b) on its two moments.
};

// With u = (x − mean) / deviation, adds weight·(a·u, b·(u² − 1)) to each listed Gaussian's block
// of `sums`.
void AddMoments(const Gaussians& gaussians, std::span<const float> x, std::span<const int> listed,
                const float* weights, float* sums);

}  // namespace patchlex::kernels
