#include "linalg/singular_value_shrinker.h"

#include <cmath>
#include <numbers>

#include "kernels/vector_ops.h"
#include "linalg/dense.h"

namespace patchlex {
namespace {

using kernels::PaddedMatrix;

constexpr int kDegree = 6;
constexpr int kOctaves = 11;  // Fits cover σ/τ up to 2, 4, ..., 2¹¹.

struct Fit {
  double pole;                       // p/τ².
  std::vector<double> coefficients;  // Of 1, x, x², ...
};

// Least squares on Chebyshev nodes for σ/τ up to `reach`. An error in a singular value near τ
// costs the objective in proportion, and one far above τ only by its square: hence the weights.
Fit FitFilter(double reach) {
  constexpr int kNodes = 200;
  const double pole = std::max(1.0, reach / 4);
  const double lowest = 2 * pole / (Square(reach) + pole) - 1;
  Matrix<double> design(kNodes, kDegree + 1);
  std::vector<double> target(kNodes);
  for (int i = 0; i < kNodes; ++i) {
    const double x =
        std::lerp(lowest, 1.0, Square(std::sin(std::numbers::pi / 2 * (i + 0.5) / kNodes)));
    const double sigma = std::sqrt(pole * (1 - x) / (1 + x));
    const double weight = std::sqrt(std::max(sigma, 0.5));
    for (int j = 0; j <= kDegree; ++j) design(i, j) = weight * std::pow(x, j);
    target[i] = weight * std::max(0.0, 1 - 1 / sigma);
  }
  return {pole, SolveLeastSquares(design, target)};
}

const Fit& FitForOctave(int octave) {
  static const auto fits = [] {
    std::array<Fit, kOctaves> all;
    for (int i = 0; i < kOctaves; ++i) all[i] = FitFilter(std::exp2(i + 1));
    return all;
  }();
  return fits[octave];
}

void AddToDiagonal(double value, PaddedMatrix& matrix) {
  for (int i = 0; i < matrix.rows(); ++i) matrix(i, i) += static_cast<float>(value);
}

}  // namespace

void SingularValueShrinker::Shrink(float threshold, bool exact, PaddedMatrix& a, int spared) {
  exact = exact || spared > 0;
  const bool is_wide = a.rows() < a.cols();  // Then G = AAᵀ is smaller, and f(G) goes on the left.
  if (!exact) {
    if (is_wide) {
      transposed_.Reset(a.cols(), a.rows());
      Transpose(a, transposed_);
    }
    const PaddedMatrix& tall = is_wide ? transposed_ : a;
    powers_[0].Resize(tall.cols(), tall.cols());
    kernels::Multiply(kernels::Transposed(tall), tall, powers_[0]);
  }
  if (exact || !FilterByPolynomial(threshold)) FilterExactly(threshold, spared, a);
  result_.Resize(a.rows(), a.cols());
  kernels::Multiply(is_wide ? filter_ : a, is_wide ? a : filter_, result_);
  std::swap(a, result_);
}

void SingularValueShrinker::FilterExactly(float threshold, int spared, FloatView a) {
  const Spectrum spectrum = DecomposeSymmetric(SmallerGram(a));
  const int n = Size(spectrum.values);
  const auto is_kept = [=](double value) { return value > Square<double>(threshold); };
  const auto kept = static_cast<int>(std::ranges::count_if(spectrum.values, is_kept));
  partial_.Reset(std::clamp(spared, kept, n), n);
  for (int i = 0; i < partial_.rows(); ++i) {
    const double root = i < spared ? 1 : std::sqrt(1 - threshold / std::sqrt(spectrum.values[i]));
    for (int j = 0; j < n; ++j) partial_(i, j) = static_cast<float>(root * spectrum.vectors(i, j));
  }
  filter_.Resize(n, n);
  kernels::Multiply(kernels::Transposed(partial_), partial_, filter_);
}

bool SingularValueShrinker::FilterByPolynomial(float threshold) {
  PaddedMatrix& x = powers_[0];
  const int n = x.rows();
  kernels::Scale(1 / Square(threshold), x.values(), x.values());
  const float reach = std::sqrt(std::sqrt(kernels::Dot(x.values(), x.values())));  // σ² ≤ ‖G‖_F.
  if (reach <= 1) {
    filter_.Reset(n, n);
    return true;
  }
  if (!(reach < 1 << kOctaves)) return false;
  const auto& [pole, coefficients] = FitForOctave(std::ilogb(reach));

  AddToDiagonal(pole, x);
  kernels::InvertPositiveDefinite(x);
  kernels::Scale(static_cast<float>(2 * pole), x.values(), x.values());
  AddToDiagonal(-1, x);
  for (int i = 1; i < kPowers; ++i) {
    powers_[i].Resize(n, n);
    kernels::Multiply(powers_[i - 1], x, powers_[i]);
  }

  // Paterson-Stockmeyer: Horner's rule in X³, whose coefficients are sums of X, X² and X³.
  std::array<const float*, kPowers> terms;
  for (int i = 0; i < kPowers; ++i) terms[i] = powers_[i].values().data();
  for (int first = kDegree - kPowers + 1; first > 0; first -= kPowers) {
    std::array<float, kPowers> weights;
    std::copy_n(&coefficients[first], kPowers, weights.begin());
    partial_.Resize(n, n);
    kernels::WeightedSum(terms, weights, partial_.values());
    if (first + kPowers <= kDegree) kernels::Multiply(filter_, powers_.back(), partial_, partial_);
    std::swap(filter_, partial_);
  }
  AddToDiagonal(coefficients[0], filter_);
  return true;
}

}  // namespace patchlex
