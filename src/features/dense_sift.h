// Dense SIFT: 4×4 spatial bins of 8 orientations, in the fast form that VLFeat made standard.
// The image is smoothed with σ = bin/6. Each orientation plane is filtered with a triangle, which
// is bilinear binning, and each bin is weighted by the mean over it of a Gaussian window. Then:
// normalise, clamp at 0.2, normalise. Entry t + 8x + 32y is orientation t of bin (x, y).

#pragma once

#include "features/patch_grid.h"

namespace patchlex {

// Keeps its buffers from one image to the next.
class DenseSift {
 public:
  // A row of `descriptors` per patch.
  void Describe(FloatView image, const PatchGrid& grid, const SiftOptions& options,
                MatrixView<float> descriptors);

 private:
  void Smooth(FloatView image, int bin);
  void FilterOrientations(int bin, int spacing, int rows, int cols);

  Matrix<float> line_;
  Matrix<float> smooth_;        // With one more pixel on each side.
  Matrix<float> orientations_;  // The latest rows, in a ring.
  Matrix<float> bins_;          // The filtered orientations, wherever a bin is centred.
};

}  // namespace patchlex
