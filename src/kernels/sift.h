// The inner loops of dense SIFT. A pixel's eight orientations lie side by side.

#pragma once

#include <array>
#include <span>

#include "patchlex/matrix.h"

namespace patchlex::kernels {

constexpr int kOrientations = 8;
constexpr int kBinsPerSide = 4;
constexpr int kSiftDimension = kBinsPerSide * kBinsPerSide * kOrientations;

// Shares each pixel's gradient between its two nearest orientations. The gradient is
// (½(row[x + 1] − row[x − 1]), y_scale·(below[x] − above[x])), so `row` has a pixel on each side.
void BinGradients(const float* above, const float* row, const float* below, float y_scale,
                  int width, float* orientations);

// Pixel i of `out` = Σ_t taps[t] · pixel (i·step + t) of `in`.
void FilterPixels(const float* in, std::span<const float> taps, int step, int count, float* out);

struct SiftRow {
  std::array<const float*, kBinsPerSide> bins;  // The rows of filtered pixels under the patches.
  int bin_step;                                 // Pixels between a patch's bins in those rows.
  int patch_step;                               // Pixels between patches.
  std::array<float, kBinsPerSide> window;       // Each bin's weight along one axis.
  float full_mass;                              // Patches whose bins sum to less are damped.
  bool root;
};

// Gathers, normalises, clamps and normalises one row of descriptors.
void AssembleSift(const SiftRow& row, MatrixView<float> descriptors);

}  // namespace patchlex::kernels
