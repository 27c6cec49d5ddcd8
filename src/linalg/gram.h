#pragma once

#include <functional>

#include "kernels/product.h"
#include "patchlex/context.h"

namespace patchlex {

// The dot product of every pair of rows.
kernels::PaddedMatrix LinearGram(FloatView vectors, const Context& context);

// Σ min(x, y) for every pair of rows.
kernels::PaddedMatrix IntersectionGram(FloatView vectors, const Context& context);

// Gives a run of values of each of some vectors, until the thread's next call.
using RunReader = std::function<FloatView(int first_row, int rows, int first_dimension)>;

// Adds xᵢ·xⱼ to gram(i − first_row, j), wherever j ≤ i. What lies above that is unspecified.
void AddLinearGram(const RunReader& runs, int dimensions, int first_row,
                   kernels::PaddedMatrix& gram, const Context& context);

}  // namespace patchlex
