#pragma once

#include "kernels/vector_ops.h"
#include "patchlex/matrix.h"

namespace patchlex {

// Descriptors scaled so that their magnitudes sum to 1.
inline Matrix<float> AsHistograms(FloatView descriptors) {
  Matrix<float> histograms(descriptors);
  for (int i = 0; i < histograms.rows(); ++i) kernels::NormalizeL1(histograms[i]);
  return histograms;
}

// Histogram intersection, from 0 to 1. Entries of opposite sign share nothing, as
// Σ min(a, b) − Σ min(a, 0) − Σ min(b, 0) shows case by case.
inline float HistogramSimilarity(std::span<const float> a, std::span<const float> b) {
  const auto negative_part = [](auto x) { return (kernels::Sum(x) - kernels::AbsSum(x)) / 2; };
  return std::max(kernels::Intersection(a, b) - negative_part(a) - negative_part(b), 0.0F);
}

}  // namespace patchlex
