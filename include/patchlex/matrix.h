#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace patchlex {

// A window on row-major values that someone else owns. Rows start `stride` values apart.
template <typename T>
class MatrixView {
 public:
  MatrixView() = default;
  MatrixView(T* data, int rows, int cols) : MatrixView(data, rows, cols, cols) {}
  MatrixView(T* data, int rows, int cols, std::ptrdiff_t stride)
      : data_(data), rows_(rows), cols_(cols), stride_(stride) {}

  operator MatrixView<const T>() const { return {data_, rows_, cols_, stride_}; }

  T* data() const { return data_; }
  int rows() const { return rows_; }
  int cols() const { return cols_; }
  std::ptrdiff_t stride() const { return stride_; }
  bool empty() const { return rows_ == 0 || cols_ == 0; }

  T& operator()(int row, int col) const { return data_[row * stride_ + col]; }
  std::span<T> operator[](int row) const {
    return {data_ + row * stride_, static_cast<std::size_t>(cols_)};
  }

  // At most `count` rows or columns from `first`: the last block of a loop comes out short.
  MatrixView Rows(int first, int count) const {
    return {data_ + first * stride_, std::min(count, rows_ - first), cols_, stride_};
  }
  MatrixView Cols(int first, int count) const {
    return {data_ + first, rows_, std::min(count, cols_ - first), stride_};
  }

 private:
  T* data_ = nullptr;
  int rows_ = 0;
  int cols_ = 0;
  std::ptrdiff_t stride_ = 0;
};

namespace internal {

// Aligns to a cache line, and leaves new values unset so that growing a buffer costs nothing.
template <typename T>
struct BufferAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  T* allocate(std::size_t n) { return static_cast<T*>(::operator new(n * sizeof(T), kAlignment)); }
  void deallocate(T* values, std::size_t /*n*/) { ::operator delete(values, kAlignment); }
  void construct(T* /*value*/) {}
  bool operator==(const BufferAllocator&) const = default;
};

}  // namespace internal

// A contiguous row-major matrix of numbers.
template <typename T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(int rows, int cols, T value = T{}) {
    Resize(rows, cols);
    Fill(value);
  }
  explicit Matrix(MatrixView<const T> source) {
    Resize(source.rows(), source.cols());
    for (int i = 0; i < rows_; ++i) std::ranges::copy(source[i], (*this)[i].begin());
  }

  // Keeps the allocation where it can. Values already in memory stay there; new ones are unset.
  void Resize(int rows, int cols) {
    values_.resize(static_cast<std::size_t>(rows) * cols);
    rows_ = rows;
    cols_ = cols;
  }
  void Fill(T value) { std::ranges::fill(values_, value); }

  MatrixView<T> view() { return {data(), rows_, cols_}; }
  MatrixView<const T> view() const { return {data(), rows_, cols_}; }
  operator MatrixView<T>() { return view(); }
  operator MatrixView<const T>() const { return view(); }

  T* data() { return values_.data(); }
  const T* data() const { return values_.data(); }
  std::span<T> values() { return values_; }
  std::span<const T> values() const { return values_; }
  int rows() const { return rows_; }
  int cols() const { return cols_; }
  bool empty() const { return values_.empty(); }

  T& operator()(int row, int col) { return view()(row, col); }
  const T& operator()(int row, int col) const { return view()(row, col); }
  std::span<T> operator[](int row) { return view()[row]; }
  std::span<const T> operator[](int row) const { return view()[row]; }

  bool operator==(const Matrix&) const = default;

 private:
  std::vector<T, internal::BufferAllocator<T>> values_;
  int rows_ = 0;
  int cols_ = 0;
};

using FloatView = MatrixView<const float>;

}  // namespace patchlex
