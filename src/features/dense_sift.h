// Dense SIFT: 4×4 spatial bins of 8 orientations, in the fast form that VLFeat made standard.
// The image is smoothed with σ = bin/6. Each orientation plane is filtered with a triangle, which
// is bilinear binning, and each bin is weighted by the mean over it of a Gaussian window. Then:
// normalise, clamp at 0.2, normalise. Entry t + 8x + 32y is orientation t of bin (x, y).

#pragma once

#include <vector>

#include "core/option_table.h"
#include "patchlex/input.h"

namespace patchlex {

struct SiftOptions {
  std::vector<int> bin_sizes = {4};
  int step = 4;
  float contrast = 0.02F;
  bool root = false;

  void Declare(OptionTable& table) {
    table.Add("bin_sizes", bin_sizes, {1, 64},
              "Pixels per spatial bin, one number per scale. A patch is four bins wide.");
    table.Add("step", step, {1, 256}, "Pixels between neighbouring patches.");
    table.Add("contrast", contrast, {0, 1},
              "A patch of lower contrast gets a shorter descriptor, in proportion.");
    table.Add("root", root, "RootSIFT: scale to a sum of 1, then take square roots.");
  }

  void Validate() const;
};

constexpr int kMaxDescriptors = 2'000'000;

// Keeps its buffers from one image to the next.
class DenseSift {
 public:
  // Scales that do not fit in the image are left out. If none fits, throws a DataError.
  void Describe(FloatView image, const SiftOptions& options, Descriptors& descriptors);

 private:
  void Smooth(FloatView image, int bin);
  void FilterOrientations(int bin, int spacing, int rows, int cols);

  Matrix<float> line_;
  Matrix<float> smooth_;        // With one more pixel on each side.
  Matrix<float> orientations_;  // The latest rows, in a ring.
  Matrix<float> bins_;          // The filtered orientations, wherever a bin is centred.
};

}  // namespace patchlex
