#pragma once

#include <iterator>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>

#include "patchlex/matrix.h"

namespace patchlex {

constexpr int DivideUp(int value, int divisor) { return (value + divisor - 1) / divisor; }
constexpr int RoundUp(int value, int multiple) { return DivideUp(value, multiple) * multiple; }

template <typename T>
constexpr T Square(T value) {
  return value * value;
}

template <typename Range>
int Size(const Range& range) {
  return static_cast<int>(std::size(range));
}

inline std::vector<int> Iota(int count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

// The members of each group, in order, given each item's group.
std::vector<std::vector<int>> GroupMembers(std::span<const int> group_of, int groups);

template <typename Range>
auto Select(const Range& values, std::span<const int> indices) {
  std::vector<std::ranges::range_value_t<Range>> selected;
  selected.reserve(indices.size());
  for (const int i : indices) selected.push_back(values[i]);
  return selected;
}

Matrix<float> SelectRows(FloatView matrix, std::span<const int> rows);

// At most `count` rows, evenly spread.
FloatView SpreadRows(FloatView matrix, int count);

void Transpose(FloatView matrix, MatrixView<float> transposed);

// Into the top left corner of `to`.
void Copy(FloatView from, MatrixView<float> to);

// The mean row, as a matrix of one row.
Matrix<float> MeanRow(FloatView matrix);

// Throws a DataError that names `what` for NaN, infinity, or a value beyond `largest`. The default
// leaves room to square values and sum them.
void CheckFinite(FloatView matrix, std::string_view what, float largest = 1e12F);

}  // namespace patchlex
