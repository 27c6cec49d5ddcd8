#pragma once

#include "patchlex/matrix.h"

namespace patchlex {

// A Gaussian blur, cut off at 3σ. The border's pixels repeat outwards.
void SmoothGaussian(FloatView image, double sigma, MatrixView<float> smooth);

// The mean over a square that is centred on each pixel, likewise.
void SmoothBox(FloatView image, int side, MatrixView<float> smooth);

}  // namespace patchlex
