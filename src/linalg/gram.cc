#include "linalg/gram.h"

#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

constexpr int kBand = 192;   // Columns per task.
constexpr int kDepth = 256;  // Dimensions per pass: a band's share stays in cache.

// add(rows, band, block) adds to `block` the kernel between two sets of partial vectors. It is
// called for the lower triangle only.
template <typename AddBand>
kernels::PaddedMatrix SymmetricGram(FloatView vectors, const Context& context, const AddBand& add) {
  const int n = vectors.rows();
  kernels::PaddedMatrix gram;
  gram.Reset(n, n);
  context.ForEachRange("Comparing vectors", n, kBand, [&](int first, int size) {
    for (int dimension = 0; dimension < vectors.cols(); dimension += kDepth) {
      const FloatView parts = vectors.Rows(first, n).Cols(dimension, kDepth);
      add(parts, parts.Rows(0, size), gram.view().Rows(first, n).Cols(first, size));
    }
  });
  for (int first = 0; first < n; first += kernels::kPanel) {
    for (int j = first; j < n; ++j) {
      for (int i = first; i < std::min(first + kernels::kPanel, j); ++i) gram(i, j) = gram(j, i);
    }
  }
  return gram;
}

}  // namespace

kernels::PaddedMatrix LinearGram(FloatView vectors, const Context& context) {
  return SymmetricGram(vectors, context,
                       [](FloatView rows, FloatView band, MatrixView<float> block) {
                         constexpr int kRows = 48;
                         thread_local kernels::PackedVectors packed;
                         packed.Pack(band);
                         for (int i = 0; i < rows.rows(); i += kRows) {
                           kernels::Multiply(rows.Rows(i, kRows), packed, block.Rows(i, kRows),
                                             block.Rows(i, kRows));
                         }
                       });
}

kernels::PaddedMatrix IntersectionGram(FloatView vectors, const Context& context) {
  return SymmetricGram(vectors, context,
                       [](FloatView rows, FloatView band, MatrixView<float> block) {
                         for (int i = 0; i < rows.rows(); ++i) {
                           for (int j = 0; j < std::min(i + 1, band.rows()); ++j) {
                             block(i, j) += kernels::Intersection(rows[i], band[j]);
                           }
                         }
                       });
}

}  // namespace patchlex
