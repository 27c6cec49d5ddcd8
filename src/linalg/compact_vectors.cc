#include "linalg/compact_vectors.h"

#include "core/numeric.h"
#include "kernels/vector_ops.h"

namespace patchlex {

CompactVectors::CompactVectors(int rows, int cols) {
  values_.Resize(rows, cols);
  scales_.Resize(rows, DivideUp(cols, kRun));
}

void CompactVectors::Set(int row, std::span<const float> vector) {
  for (int first = 0; first < cols(); first += kRun) {
    const std::size_t size = std::min(kRun, cols() - first);
    scales_(row, first / kRun) =
        kernels::RoundToBytes(vector.subspan(first, size), &values_(row, first));
  }
}

void CompactVectors::GetRun(int first_row, int first, MatrixView<float> out) const {
  for (int i = 0; i < out.rows(); ++i) {
    const int row = first_row + i;
    kernels::ScaleBytes(scales_(row, first / kRun), &values_(row, first), out[i]);
  }
}

}  // namespace patchlex
