#include "coding/lcsrc.h"

#include <cmath>

#include "coding/histogram_similarity.h"
#include "coding/llc.h"
#include "features/descriptor_transform.h"

namespace patchlex {

LcsrcCoder::LcsrcCoder(const Options& options, const Codebook& codebook)
    : Coder(codebook, {.is_joint = true}), options_(options), search_(words(), codebook.search) {
  if (AtMostWords("neighbors", options.neighbors) > AtMostWords("candidates", options.candidates)) {
    Fail<OptionError>("coder.neighbors must be at most coder.candidates, {}, got {}",
                      options.candidates, options.neighbors);
  }
  distances_.Resize(words().rows(), words().rows());
  for (int i = 0; i < words().rows(); ++i) {
    for (int j = 0; j <= i; ++j) {
      distances_(i, j) = distances_(j, i) =
          std::sqrt(kernels::SquaredDistance(words()[i], words()[j]));
    }
  }
}

std::vector<Link> LcsrcCoder::FindLinks(const DescriptorView& descriptors) const {
  const Matrix<float> histograms = AsHistograms(descriptors.values);
  std::vector<Link> links;
  const auto link = [&](int a, int b) {
    const float similarity = HistogramSimilarity(histograms[a], histograms[b]);
    if (similarity >= options_.min_similarity)
      links.push_back({a, b, options_.smoothness * similarity});
  };
  int row_start = 0;
  int previous_row_start = 0;
  for (int i = 1; i < histograms.rows(); ++i) {
    const auto [x, y] = PositionOf(descriptors, i);
    if (const auto [left_x, left_y] = PositionOf(descriptors, i - 1); y == left_y && x > left_x) {
      link(i - 1, i);
    } else {
      previous_row_start = std::exchange(row_start, i);
    }
    if (const int above = previous_row_start + i - row_start; above < row_start) {
      if (const auto [above_x, above_y] = PositionOf(descriptors, above);
          x == above_x && y > above_y) {
        link(above, i);
      }
    }
  }
  return links;
}

void LcsrcCoder::Encode(const DescriptorView& descriptors, CodeSink& sink) const {
  Neighbors candidates;
  search_.Find(descriptors.values, options_.candidates, candidates);
  const Matrix<char> picked = PickWords(distances_, candidates, FindLinks(descriptors),
                                        options_.neighbors, options_.max_sweeps);

  std::vector<int> picks(options_.neighbors);
  std::vector<float> squared_distances(picks.size());
  std::vector<float> weights(picks.size());
  for (int i = 0; i < picked.rows(); ++i) {
    for (int c = 0, used = 0; c < picked.cols(); ++c) {
      if (picked(i, c) == 0) continue;
      picks[used] = candidates.words(i, c);
      squared_distances[used++] = candidates.squared_distances(i, c);
    }
    if (options_.weights == Weights::kLsc) {
      kernels::Softmin(options_.beta, squared_distances, weights);
    } else {
      AffineWeights({descriptors.values[i], picks, squared_distances}, words(),
                    LlcCoder::Options().regularization, weights);
    }
    sink.Add(i, {picks, weights});
  }
}

}  // namespace patchlex
