#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "patchlex/matrix.h"

namespace patchlex {

// Long vectors in a quarter of the memory: a byte per value, and a scale per run of values. The
// error is under 1% of a normalised Fisher vector's length, and far less in a dot product.
class CompactVectors {
 public:
  static constexpr int kRun = 256;

  CompactVectors() = default;
  CompactVectors(int rows, int cols);

  int rows() const { return values_.rows(); }
  int cols() const { return values_.cols(); }

  // Different rows may be set at the same time.
  void Set(int row, std::span<const float> vector);

  // Fills `out` with the run that starts at column `first`, of the rows from `first_row` on.
  void GetRun(int first_row, int first, MatrixView<float> out) const;

 private:
  Matrix<std::int8_t> values_;
  Matrix<float> scales_;
};

}  // namespace patchlex
