#pragma once

#include "patchlex/matrix.h"

namespace patchlex {

// Renumbers `labels`, from 0 in reading order, so that each region is 4-connected. A piece under
// `min_pixels` joins the neighbour whose mean intensity is nearest to its own.
void ConnectRegions(FloatView image, int min_pixels, MatrixView<int> labels);

}  // namespace patchlex
