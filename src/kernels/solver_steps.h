// The entrywise steps of the iterative solvers.

#pragma once

#include "kernels/vector_ops.h"

namespace patchlex::kernels {

// Moves x towards 0 by `threshold`. If `nonnegative`, x = max(0, x − threshold).
void ShrinkEntries(float threshold, bool nonnegative, Out x);

// The first index of the largest |x|.
int ArgMaxAbs(In x);

// The first index of the smallest a·x + offsets. An infinite offset rules an entry out.
int ArgMin(float a, In x, In offsets);

}  // namespace patchlex::kernels
