// The inner loops of SLIC. The planes share one shape, with rows padded to a multiple of kPanel.

#pragma once

#include "patchlex/matrix.h"

namespace patchlex::kernels {

struct SlicCenter {
  float x;
  float y;
  float intensity;
};

// The pixels that a centre may claim. `left` and `right` are multiples of kPanel.
struct SlicWindow {
  int left;
  int right;
  int top;
  int bottom;
};

// Gives `label` to the pixels where intensity² + spatial_weight·position², measured from the
// centre, is below `distances`, and lowers those.
void ClaimPixels(FloatView image, const SlicCenter& center, const SlicWindow& window,
                 float spatial_weight, int label, MatrixView<float> distances,
                 MatrixView<int> labels);

// Moves the centre to the mean of the window's pixels that have `label`, if there are any.
void RecenterOnPixels(FloatView image, MatrixView<const int> labels, const SlicWindow& window,
                      int label, SlicCenter& center);

}  // namespace patchlex::kernels
