#include "linalg/large_matrices.h"

#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

using kernels::PaddedMatrix;

constexpr std::string_view kStage = "Solving";
constexpr int kProductRows = 48;
constexpr int kBand = 192;
constexpr int kProductDepth = 256;

PaddedMatrix PaddedCopy(FloatView matrix) {
  PaddedMatrix copy;
  copy.Reset(matrix.rows(), matrix.cols());
  Copy(matrix, copy);
  return copy;
}

// c += a·b, for a `b` that fits in cache.
void AddProduct(FloatView a, const PaddedMatrix& b, MatrixView<float> c) {
  for (int i = 0; i < a.rows(); i += kProductRows)
    kernels::Multiply(a.Rows(i, kProductRows), b, c.Rows(i, kProductRows), c.Rows(i, kProductRows));
}

}  // namespace

PaddedMatrix Product(FloatView a, FloatView b, const Context& context) {
  PaddedMatrix c;
  c.Reset(a.rows(), b.cols());
  context.ForEachRange(kStage, b.cols(), kBand, [&](int first, int size) {
    for (int k = 0; k < a.cols(); k += kProductDepth) {
      AddProduct(a.Cols(k, kProductDepth), PaddedCopy(b.Rows(k, kProductDepth).Cols(first, size)),
                 c.view().Cols(first, size));
    }
  });
  return c;
}

// The sweep operator, which keeps the matrix symmetric and ends at −A⁻¹. Sweeping the block k:
//
//   A_ij ← A_ij − A_ik·A_kk⁻¹·A_kj,  A_ik ← A_ik·A_kk⁻¹,  A_kk ← −A_kk⁻¹.
//
// Only the lower triangle is kept up to date.
void InvertLarge(PaddedMatrix& matrix, const Context& context) {
  const int n = matrix.rows();
  const MatrixView<float> all = matrix;
  for (int k = 0; k < n; k += kBand) {
    const int width = std::min(kBand, n - k);
    const MatrixView<float> column = all.Cols(k, width);
    CopyLowerToUpper(column.Rows(k, width));
    Transpose(all.Rows(k, width).Cols(0, k), column.Rows(0, k));
    PaddedMatrix pivot = PaddedCopy(column.Rows(k, width));
    kernels::InvertPositiveDefinite(pivot);
    const PaddedMatrix before = PaddedCopy(column);
    const PaddedMatrix after = Product(before, pivot, context);

    context.ForEachRange(kStage, n, kBand, [&](int first, int size) {
      if (first == k) return;
      PaddedMatrix right;
      right.Reset(width, size);
      Transpose(before.view().Rows(first, size), right);
      kernels::Scale(-1, right.values(), right.values());
      AddProduct(after.view().Rows(first, n), right, all.Rows(first, n).Cols(first, size));
    });
    Copy(after, column);
    Transpose(after.view().Rows(0, k), all.Rows(k, width).Cols(0, k));
    kernels::Scale(-1, pivot.values(), pivot.values());
    Copy(pivot, column.Rows(k, width));
  }
  CopyLowerToUpper(matrix);
  kernels::Scale(-1, matrix.values(), matrix.values());
}

void CopyLowerToUpper(MatrixView<float> matrix) {
  for (int first = 0; first < matrix.rows(); first += kernels::kPanel) {
    for (int j = first; j < matrix.rows(); ++j) {
      for (int i = first; i < std::min(first + kernels::kPanel, j); ++i)
        matrix(i, j) = matrix(j, i);
    }
  }
}

}  // namespace patchlex
