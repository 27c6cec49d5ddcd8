#include "coding/alc.h"

#include <cmath>
#include <numbers>

#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

constexpr int kCalibrationSample = 20000;

int DensityNeighbors(int words) {
  return std::clamp(static_cast<int>(std::lround(5 * std::log(words))), 1, words);
}

// 0 if h is 0.
float Density(std::span<const float> squared_distances) {
  // Padded to whole vectors, as single lanes would cost more. M is at most 5·ln 2³¹.
  alignas(64) std::array<float, 112> buffer = {};
  const auto values = std::span(buffer).first(kernels::Padded(Size(squared_distances)));
  const auto count = static_cast<float>(squared_distances.size());
  std::ranges::copy(squared_distances, values.begin());
  kernels::SignedPower(0.5F, values);
  const float h = kernels::Sum(values) / count;
  if (!std::isnormal(h * h)) return 0;
  kernels::MultiplyEntries(values, values, values);
  kernels::Exp(-0.5F / (h * h), values);
  const float padding = static_cast<float>(values.size()) - count;  // Each zero has become a 1.
  return (kernels::Sum(values) - padding) / (count * h * std::sqrt(2 * std::numbers::pi_v<float>));
}

int WordsToSearch(const AlcCoder::Options& options, int words) {
  if (options.min_neighbors == options.max_neighbors) return std::min(options.max_neighbors, words);
  return std::clamp(options.max_neighbors, DensityNeighbors(words), words);
}

}  // namespace

void AlcCoder::Calibrate(FloatView sample, Codebook& codebook) {
  sample = SpreadRows(sample, kCalibrationSample);
  double sum = 0;
  double squares = 0;
  ForEachNeighborhood(WordSearch(codebook.words(), codebook.search), sample,
                      DensityNeighbors(codebook.words().rows()),
                      [&](int /*i*/, const Neighborhood& near) {
                        const double density = Density(near.squared_distances);
                        sum += density;
                        squares += Square(density);
                      });
  const double mean = sum / sample.rows();
  Matrix<float>& moments = codebook.tensors["density"] = Matrix<float>(1, 2);
  moments(0, 0) = static_cast<float>(mean);
  moments(0, 1) =
      static_cast<float>(std::sqrt(std::max(squares / sample.rows() - Square(mean), 0.0)));
}

AlcCoder::AlcCoder(const Options& options, const Codebook& codebook)
    : LocalCoder(codebook, WordsToSearch(options, codebook.words().rows())),
      options_(options),
      density_neighbors_(DensityNeighbors(words().rows())),
      density_mean_(GetTensor(codebook.tensors, "density", 1, 2)(0, 0)),
      density_deviation_(GetTensor(codebook.tensors, "density", 1, 2)(0, 1)) {
  if (options.min_neighbors > AtMostWords("max_neighbors", options.max_neighbors)) {
    Fail<OptionError>("coder.min_neighbors must be at most coder.max_neighbors, {}, got {}",
                      options.max_neighbors, options.min_neighbors);
  }
}

int AlcCoder::Weigh(const Neighborhood& near, std::span<float> weights) const {
  int k = options_.min_neighbors;
  if (const int range = options_.max_neighbors - k; range > 0) {
    float p = Density(near.squared_distances.first(density_neighbors_));
    if (options_.standardize)
      p = density_deviation_ > 0 ? (p - density_mean_) / density_deviation_ : 0;
    const float logistic = 1 / (1 + std::exp(-options_.beta * p));
    const float share = options_.standardize ? logistic : 2 * logistic - 1;
    k += std::clamp(static_cast<int>(std::lround(share * static_cast<float>(range))), 0, range);
  }
  EpanechnikovWeights(near.squared_distances.first(k), weights.first(k));
  return std::max(k - 1, 1);  // The k-th weight is 0.
}

}  // namespace patchlex
