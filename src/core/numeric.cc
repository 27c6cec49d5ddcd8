#include "core/numeric.h"

#include <cmath>

#include "core/fail.h"

namespace patchlex {

std::vector<std::vector<int>> GroupMembers(std::span<const int> group_of, int groups) {
  std::vector<std::vector<int>> members(groups);
  for (int i = 0; i < Size(group_of); ++i) members[group_of[i]].push_back(i);
  return members;
}

Matrix<float> SelectRows(FloatView matrix, std::span<const int> rows) {
  Matrix<float> selected;
  selected.Resize(Size(rows), matrix.cols());
  for (int i = 0; i < Size(rows); ++i) std::ranges::copy(matrix[rows[i]], selected[i].begin());
  return selected;
}

FloatView SpreadRows(FloatView matrix, int count) {
  if (matrix.rows() <= count) return matrix;
  const int step = DivideUp(matrix.rows(), count);
  return {matrix.data(), DivideUp(matrix.rows(), step), matrix.cols(), matrix.stride() * step};
}

void Transpose(FloatView matrix, MatrixView<float> transposed) {
  for (int i = 0; i < matrix.rows(); ++i) {
    for (int j = 0; j < matrix.cols(); ++j) transposed(j, i) = matrix(i, j);
  }
}

void Copy(FloatView from, MatrixView<float> to) {
  for (int i = 0; i < from.rows(); ++i) std::ranges::copy(from[i], to[i].begin());
}

Matrix<float> MeanRow(FloatView matrix) {
  std::vector<double> sum(matrix.cols());
  for (int i = 0; i < matrix.rows(); ++i) {
    for (int j = 0; j < matrix.cols(); ++j) sum[j] += matrix(i, j);
  }
  Matrix<float> mean(1, matrix.cols());
  for (int j = 0; j < matrix.cols(); ++j) mean(0, j) = static_cast<float>(sum[j] / matrix.rows());
  return mean;
}

void CheckFinite(FloatView matrix, std::string_view what, float largest) {
  const auto is_bad = [=](float value) { return !(std::abs(value) <= largest); };
  for (int i = 0; i < matrix.rows(); ++i) {
    if (std::ranges::count_if(matrix[i], is_bad) == 0) continue;  // Counting vectorises.
    const float value = *std::ranges::find_if(matrix[i], is_bad);
    if (std::isnan(value)) Fail<DataError>("found NaN in row {} of {}", i, what);
    Fail<DataError>("found {} in row {} of {}; values must lie within ±{:g}", value, i, what,
                    largest);
  }
}

}  // namespace patchlex
