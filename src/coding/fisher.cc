#include "coding/fisher.h"

#include <cmath>

#include "kernels/select.h"
#include "kernels/vector_ops.h"

namespace patchlex {

FisherCoder::FisherCoder(const Options& options, const Codebook& codebook)
    : Coder(codebook, {.block_size = kMoments * codebook.words().cols()}),
      margin_(-std::log(options.min_posterior)),
      centre_(MeanRow(words())),
      offsets_(kernels::ScoreOffsets(words().rows())) {
  const int d = words().cols();
  const FloatView variances = GetTensor(codebook.tensors, "variances", words().rows(), d);
  const FloatView priors = GetTensor(codebook.tensors, "priors", 1, words().rows());
  gaussians_.means.Reset(words().rows(), d);
  gaussians_.inverse_deviations.Reset(words().rows(), d);
  gaussians_.scales.Resize(words().rows(), 2);
  Matrix<float> slopes(words().rows(), 2 * d);
  for (int j = 0; j < words().rows(); ++j) {
    if (!(kernels::Min(variances[j]) > 0 && priors(0, j) > 0)) {
      Fail<DataError>("Gaussian {} has a variance or a prior that is not positive", j);
    }
    double offset = -std::log(priors(0, j));
    for (int i = 0; i < d; ++i) {
      const float mean = words()(j, i) - centre_(0, i);
      gaussians_.means(j, i) = words()(j, i);
      gaussians_.inverse_deviations(j, i) = 1 / std::sqrt(variances(j, i));
      slopes(j, i) = -mean / variances(j, i);
      slopes(j, d + i) = 0.5F / variances(j, i);
      offset += (Square<double>(mean) / variances(j, i) + std::log(variances(j, i))) / 2;
    }
    offsets_(0, j) = static_cast<float>(offset);
    gaussians_.scales(j, 0) = 1 / std::sqrt(priors(0, j));
    gaussians_.scales(j, 1) = 1 / std::sqrt(2 * priors(0, j));
  }
  slopes_.Pack(slopes);
}

void FisherCoder::Encode(const DescriptorView& descriptors, CodeSink& sink) const {
  const int d = words().cols();
  Matrix<float> powers;
  kernels::PaddedMatrix costs;
  Matrix<int> live(kCodingBlock, kernels::ShortlistRoom(words().rows()));
  Matrix<float> posteriors(kCodingBlock, live.cols());
  for (int first = 0; first < descriptors.values.rows(); first += kCodingBlock) {
    const FloatView block = descriptors.values.Rows(first, kCodingBlock);
    powers.Resize(block.rows(), 2 * d);
    kernels::CentredPowers(block, centre_[0], powers);
    costs.Resize(block.rows(), words().rows());
    kernels::Multiply(powers, slopes_, costs, kernels::EveryRow(offsets_));

    // One step at a time for the whole block, so that no step waits on the last one's stores.
    std::array<int, kCodingBlock> counts;
    for (int i = 0; i < block.rows(); ++i) {
      counts[i] = kernels::Shortlist(costs[i], 1, margin_, live[i].data());
      for (int j = 0; j < counts[i]; ++j) posteriors(i, j) = costs(i, live(i, j));
      // Impossible Gaussians fill the last vector, as single lanes would cost more.
      std::fill_n(&posteriors(i, counts[i]), kernels::kPanel,
                  std::numeric_limits<float>::infinity());
    }
    for (int i = 0; i < block.rows(); ++i) {
      const std::span<float> padded = posteriors[i].first(kernels::Padded(counts[i]));
      kernels::Softmin(1, padded, padded);
    }
    for (int i = 0; i < block.rows(); ++i)
      sink.Add(first + i, {live[i].first(counts[i]), posteriors[i].first(counts[i])});
  }
}

void FisherCoder::Accumulate(std::span<const float> x, const Code& code,
                             std::span<float> sums) const {
  kernels::AddMoments(gaussians_, x, code.words, code.weights.data(), sums.data());
}

}  // namespace patchlex
