#include "classifier/calibration.h"

#include <boost/math/tools/minima.hpp>
#include <cmath>

#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

template <typename Function>
double ArgMin(const Function& function, double low, double high) {
  constexpr int kBits = 8;
  return boost::math::tools::brent_find_minima(function, low, high, kBits).first;
}

}  // namespace

void ToProbabilities(float sharpness, std::span<const float> scores,
                     std::span<float> probabilities) {
  kernels::Scale(-1, scores, probabilities);
  kernels::Softmin(sharpness, probabilities, probabilities);
}

LogLoss::LogLoss(FloatView scores, std::vector<int> labels, std::span<const int> sizes)
    : scores_(scores),
      labels_(std::move(labels)),
      weights_(scores.cols()),
      log_sizes_(scores.cols()) {
  const std::vector<int> counts = Labelling(labels_, scores.cols()).ClassSizes();
  const double present = scores.cols() - static_cast<double>(std::ranges::count(counts, 0));
  const double mean_size = std::reduce(sizes.begin(), sizes.end(), 0.0) / scores.cols();
  for (int c = 0; c < scores.cols(); ++c) {
    weights_[c] = static_cast<float>(
        1 / std::max<double>(sizes.empty() ? Size(labels_) : present * counts[c], 1));
    if (!sizes.empty())
      log_sizes_[c] = static_cast<float>(std::log(std::max(sizes[c], 1) / mean_size));
  }
}

double LogLoss::At(const Calibration& calibration, MatrixView<float> gradient) const {
  const float doubt = 1 / static_cast<float>(Size(labels_) + 1);
  const float share = doubt / static_cast<float>(scores_.cols());
  std::vector<float> shifted(scores_.cols());
  std::vector<float> p(scores_.cols());
  double loss = 0;
  for (int i = 0; i < Size(labels_); ++i) {
    const int label = labels_[i];
    kernels::Combine(1, scores_[i], 1, calibration.offsets, shifted);
    ToProbabilities(calibration.sharpness, shifted, p);
    // −Σ target·ln p, with each ln p taken from the largest one, which cannot underflow.
    const auto best = std::ranges::max_element(shifted) - shifted.begin();
    const float expected = (1 - doubt) * shifted[label] + share * kernels::Sum(shifted);
    loss +=
        weights_[label] * (calibration.sharpness * (shifted[best] - expected) - std::log(p[best]));
    if (gradient.empty()) continue;
    p[label] -= 1 - doubt;
    const float factor = weights_[label] * calibration.sharpness;
    kernels::Affine(factor, p, -factor * share, gradient[i]);
  }
  return loss;
}

Calibration LogLoss::BestSharpness(double delta) const {
  Calibration calibration{1, log_sizes_};
  kernels::Scale(static_cast<float>(-delta), log_sizes_, calibration.offsets);
  const auto loss = [&](double logarithm) {
    calibration.sharpness = static_cast<float>(std::exp(logarithm));
    return At(calibration);
  };
  if (!labels_.empty()) loss(ArgMin(loss, -5, 6));
  return calibration;
}

Calibration LogLoss::Minimize() const {
  if (labels_.empty() || kernels::AbsSum(log_sizes_) == 0) return BestSharpness(0);
  return BestSharpness(ArgMin([&](double delta) { return At(BestSharpness(delta)); }, 0, 1));
}

}  // namespace patchlex
