#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace patchlex {

// A Cholesky factor that grows by one row at a time, for the many tiny systems of the coders.
class GrowingCholesky {
 public:
  int size() const { return size_; }

  // Keeps the factor of the leading `size` rows and columns.
  void Truncate(int size) { size_ = size; }

  // entry(j) is the matrix's new last row at column j, for j up to and including size(). A pivot
  // that rounding would lose is raised, so a singular matrix acts as a slightly regularised one.
  template <typename Entry>
  void Append(const Entry& entry) {
    factor_.resize(std::max(factor_.size(), Offset(size_ + 1)));
    double* row = &factor_[Offset(size_)];
    for (int j = 0; j < size_; ++j) row[j] = entry(j);
    SolveLower(row);
    const double diagonal = entry(size_);
    double pivot = diagonal;
    for (int j = 0; j < size_; ++j) pivot -= row[j] * row[j];
    row[size_++] = 1 / std::sqrt(std::max({pivot, 1e-7 * diagonal, 1e-60}));
  }

  // x ← matrix⁻¹·x.
  void Solve(std::span<double> x) const {
    SolveLower(x.data());
    for (int i = size_ - 1; i >= 0; --i) {
      const double* row = &factor_[Offset(i)];
      const double solved = x[i] *= row[i];
      for (int j = 0; j < i; ++j) x[j] -= row[j] * solved;
    }
  }

 private:
  static std::size_t Offset(std::size_t row) { return row * (row + 1) / 2; }

  void SolveLower(double* x) const {
    for (int i = 0; i < size_; ++i) {
      const double* row = &factor_[Offset(i)];
      double rest = x[i];
      for (int j = 0; j < i; ++j) rest -= row[j] * x[j];
      x[i] = rest * row[i];
    }
  }

  std::vector<double> factor_;  // Packed rows, with each diagonal entry stored as its inverse.
  int size_ = 0;
};

}  // namespace patchlex
