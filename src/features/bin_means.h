// Descriptors of what SIFT discards, made of means over each of a patch's 4×4 bins. Entry
// t + T·(x + 4y) is value t, of T, of bin (x, y).

#pragma once

#include "features/patch_grid.h"

namespace patchlex {

// Keeps its buffers from one image to the next. Each method fills a row of `descriptors` per patch.
class BinMeans {
 public:
  // T = 1: with b the bins' brightness less its mean, b / √(‖b‖² + (24·contrast)²). Once whitened,
  // these are the patches of Coates, Lee and Ng.
  void DescribePixels(FloatView grey, const PatchGrid& grid, float contrast,
                      MatrixView<float> descriptors);

  // T = 2 per plane: its mean and deviation (Perronnin, Sánchez and Mensink's colour statistics).
  // Planes that `descriptors` has room for, but the picture lacks, are 0.
  void DescribeColour(const Picture& picture, const PatchGrid& grid, MatrixView<float> descriptors);

 private:
  Image means_;
  Image squares_;
  Image deviations_;
};

}  // namespace patchlex
