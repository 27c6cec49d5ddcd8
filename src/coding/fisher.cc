#include "coding/fisher.h"

#include <cmath>
#include <numbers>

#include "coding/weights.h"
#include "kernels/select.h"
#include "kernels/vector_ops.h"

namespace patchlex {

FisherCoder::FisherCoder(const Options& options, const Codebook& codebook)
    : Coder(codebook, {.block_size = 2 * codebook.words().cols()}),
      margin_(-std::log(options.min_posterior)),
      centre_(MeanRow(words())),
      inverse_deviations_(words().rows(), words().cols()),
      offsets_(kernels::ScoreOffsets(words().rows())) {
  const int d = words().cols();
  const FloatView variances = GetTensor(codebook.tensors, "variances", words().rows(), d);
  const FloatView priors = GetTensor(codebook.tensors, "priors", 1, words().rows());
  Matrix<float> slopes(words().rows(), 2 * d);
  for (int j = 0; j < words().rows(); ++j) {
    if (!(kernels::Min(variances[j]) > 0 && priors(0, j) > 0)) {
      Fail<DataError>("Gaussian {} has a variance or a prior that is not positive", j);
    }
    double offset = -std::log(priors(0, j));
    for (int i = 0; i < d; ++i) {
      const float mean = words()(j, i) - centre_(0, i);
      inverse_deviations_(j, i) = 1 / std::sqrt(variances(j, i));
      slopes(j, i) = -mean / variances(j, i);
      slopes(j, d + i) = 0.5F / variances(j, i);
      offset += (Square<double>(mean) / variances(j, i) + std::log(variances(j, i))) / 2;
    }
    offsets_(0, j) = static_cast<float>(offset);
    inverse_root_priors_.push_back(1 / std::sqrt(priors(0, j)));
  }
  slopes_.Pack(slopes);
}

void FisherCoder::Encode(const DescriptorView& descriptors, CodeSink& sink) const {
  const int d = words().cols();
  Matrix<float> powers;
  kernels::PaddedMatrix costs;
  std::vector<int> live(kernels::ShortlistRoom(words().rows()));
  std::vector<float> buffer(words().rows());
  for (int first = 0; first < descriptors.values.rows(); first += kCodingBlock) {
    const FloatView block = descriptors.values.Rows(first, kCodingBlock);
    powers.Resize(block.rows(), 2 * d);
    for (int i = 0; i < block.rows(); ++i) {
      const std::span<float> x = powers[i].first(d);
      kernels::Combine(1, block[i], -1, centre_[0], x);
      kernels::MultiplyEntries(x, x, powers[i].last(d));
    }
    costs.Resize(block.rows(), words().rows());
    kernels::Multiply(powers, slopes_, costs, kernels::EveryRow(offsets_));

    for (int i = 0; i < block.rows(); ++i) {
      const std::size_t count = kernels::Shortlist(costs[i], 1, margin_, live.data());
      const std::span<float> posteriors(buffer.data(), count);
      for (std::size_t j = 0; j < count; ++j) posteriors[j] = costs(i, live[j]);
      GaussianWeights(posteriors, 1, posteriors);
      sink.Add(first + i, {{live.data(), count}, posteriors});
    }
  }
}

std::array<float, 2> FisherCoder::BlockScales(int word) const {
  return {inverse_root_priors_[word], inverse_root_priors_[word] / std::numbers::sqrt2_v<float>};
}

void FisherCoder::Accumulate(std::span<const float> x, const Code& code,
                             std::span<float> sums) const {
  for (int i = 0; i < Size(code.weights); ++i) {
    const int j = code.word(i);
    const auto [first, second] = BlockScales(j);
    kernels::AddMoments(x, words()[j], inverse_deviations_[j], code.weights[i] * first,
                        code.weights[i] * second, sums.subspan(2 * x.size() * j, 2 * x.size()));
  }
}

}  // namespace patchlex
