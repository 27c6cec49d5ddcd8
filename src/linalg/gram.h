#pragma once

#include "kernels/product.h"
#include "linalg/compact_vectors.h"
#include "patchlex/context.h"

namespace patchlex {

// The dot product of every pair of rows.
kernels::PaddedMatrix LinearGram(FloatView vectors, const Context& context);
kernels::PaddedMatrix LinearGram(const CompactVectors& vectors, const Context& context);

// Σ min(x, y) for every pair of rows.
kernels::PaddedMatrix IntersectionGram(FloatView vectors, const Context& context);

}  // namespace patchlex
