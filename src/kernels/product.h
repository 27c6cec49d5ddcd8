// Matrix products. Vectors run along the columns of the right factor and of the result, so both
// have rows padded to a multiple of kPanel values: the padding is read and written.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/numeric.h"
#include "patchlex/matrix.h"

namespace patchlex::kernels {

constexpr int kPanel = 16;

constexpr int Padded(int cols) { return RoundUp(cols, kPanel); }

// A matrix with padded rows, as a product's right factor or result.
class PaddedMatrix {
 public:
  // Zeroes everything, the padding included.
  void Reset(int rows, int cols) {
    Resize(rows, cols);
    storage_.Fill(0);
  }
  // For a matrix that is about to be overwritten.
  void Resize(int rows, int cols) {
    storage_.Resize(rows, Padded(cols));
    cols_ = cols;
  }

  MatrixView<float> view() { return storage_.view().Cols(0, cols_); }
  FloatView view() const { return storage_.view().Cols(0, cols_); }
  operator MatrixView<float>() { return view(); }
  operator FloatView() const { return view(); }

  int rows() const { return storage_.rows(); }
  int cols() const { return cols_; }
  float& operator()(int row, int col) { return storage_(row, col); }
  float operator()(int row, int col) const { return storage_(row, col); }
  std::span<float> operator[](int row) { return view()[row]; }

  // With the padding.
  std::span<float> values() { return storage_.values(); }
  std::span<const float> values() const { return storage_.values(); }

 private:
  Matrix<float> storage_;
  int cols_ = 0;
};

// A left factor may have any layout, as its values are read one at a time.
struct LeftFactor {
  LeftFactor(FloatView a) : data(a.data()), rows(a.rows()), row_step(a.stride()), col_step(1) {}
  LeftFactor(MatrixView<float> a) : LeftFactor(FloatView(a)) {}
  LeftFactor(const Matrix<float>& a) : LeftFactor(a.view()) {}
  LeftFactor(const PaddedMatrix& a) : LeftFactor(a.view()) {}

  const float* data;
  int rows;
  std::ptrdiff_t row_step;
  std::ptrdiff_t col_step;
};

inline LeftFactor Transposed(FloatView a) {
  LeftFactor transposed(a);
  transposed.rows = a.cols();
  std::swap(transposed.row_step, transposed.col_step);
  return transposed;
}

// Entry (i, j) of a right factor is at data[i·row_step + (j / kPanel)·panel_step + j % kPanel].
struct RightFactor {
  const float* data;
  int rows;
  int cols;
  std::ptrdiff_t row_step;
  std::ptrdiff_t panel_step;
};

// Vectors stored as the columns of a right factor, panel by panel, so that it is read in order.
class PackedVectors {
 public:
  PackedVectors() = default;
  explicit PackedVectors(FloatView vectors) { Pack(vectors); }

  void Pack(FloatView vectors);
  int size() const { return size_; }
  int dimension() const { return panels_.cols() / kPanel; }

  // The first `count` vectors.
  RightFactor First(int count) const {
    return {panels_.data(), dimension(), count, kPanel, panels_.cols()};
  }
  operator RightFactor() const { return First(size_); }

 private:
  Matrix<float> panels_;
  int size_ = 0;
};

// c = a·b + addend. The addend may be empty, c itself, or one row with a stride of 0.
void Multiply(const LeftFactor& a, const RightFactor& b, MatrixView<float> c,
              FloatView addend = {});

inline void Multiply(const LeftFactor& a, const PaddedMatrix& b, MatrixView<float> c,
                     FloatView addend = {}) {
  Multiply(a, {b.values().data(), b.rows(), b.cols(), Padded(b.cols()), kPanel}, c, addend);
}

// An addend that adds one padded row to every row.
inline FloatView EveryRow(const PaddedMatrix& row) {
  return {row.values().data(), 1, row.cols(), 0};
}

// Vectors rounded to 16 bits, whose products take half the instructions. Each vector is scaled
// to a length that cannot overflow a 32-bit sum.
class ShortVectors {
 public:
  // The largest error in one rounded value, relative to the length that its vector was scaled by.
  static constexpr float kRoundingError = 0.5F / 32000;

  ShortVectors() = default;
  explicit ShortVectors(FloatView vectors);  // Their dimension is even.

  const std::int16_t* data() const { return panels_.data(); }
  int size() const { return size_; }
  int dimension() const { return panels_.cols() / kPanel; }
  float unit() const { return unit_; }

 private:
  Matrix<std::int16_t> panels_;  // Per panel and pair of dimensions, each vector's two values.
  int size_ = 0;
  float unit_ = 0;
};

// c ≈ a·b + bias in every row, with the rows of `a`, which are padded, rounded likewise.
void MultiplyShort(FloatView a, const ShortVectors& b, const PaddedMatrix& bias,
                   MatrixView<float> c);

// Inverts a symmetric positive definite matrix in place.
void InvertPositiveDefinite(PaddedMatrix& matrix);

}  // namespace patchlex::kernels
