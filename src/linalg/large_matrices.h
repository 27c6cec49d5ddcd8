// Products and inverses of matrices with a row per training item, on all threads.

#pragma once

#include "kernels/product.h"
#include "patchlex/context.h"

namespace patchlex {

// a·b.
kernels::PaddedMatrix Product(FloatView a, FloatView b, const Context& context);

// In place, for a symmetric positive definite matrix.
void InvertLarge(kernels::PaddedMatrix& matrix, const Context& context);

void CopyLowerToUpper(MatrixView<float> matrix);

}  // namespace patchlex
