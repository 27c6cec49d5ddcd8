#include "linalg/word_search.h"

#include <cmath>
#include <limits>
#include <numeric>

#include "core/numeric.h"
#include "kernels/select.h"
#include "kernels/vector_ops.h"
#include "linalg/pca.h"

namespace patchlex {
namespace {

using kernels::Dot;
using kernels::PaddedMatrix;
using kernels::ScoreOffsets;

constexpr int kQueryBlock = 24;
constexpr int kMaxPrunedDimension = 512;  // Beyond this, the PCA itself takes too long.
constexpr int kMaxPcaWords = 4096;
constexpr double kKeptVariance = 0.9;
constexpr float kDeviations = 2.5F;  // The shortlist's margin, in deviations of the lost part.

void Centre(FloatView points, const Matrix<float>& mean, Matrix<float>& centred) {
  centred.Resize(points.rows(), points.cols());
  for (int i = 0; i < points.rows(); ++i) kernels::Combine(1, points[i], -1, mean[0], centred[i]);
}

int ComponentsToKeep(const std::vector<double>& variances) {
  double missing = kKeptVariance * std::reduce(variances.begin(), variances.end());
  int kept = 0;
  while (missing > 0) missing -= variances[kept++];
  return kernels::Padded(std::max(kept, 1));
}

// Compares multiplications per query; a 16-bit one costs half.
bool PruningPays(int words, int dimension, int components) {
  return (dimension + 0.5 * words) * components < 0.5 * words * dimension;
}

}  // namespace

WordScorer::WordScorer(FloatView words)
    : mean_(MeanRow(words)), half_norms_(ScoreOffsets(words.rows())) {
  Matrix<float> centred;
  Centre(words, mean_, centred);
  for (int j = 0; j < words.rows(); ++j) {
    half_norms_(0, j) = Dot(centred[j], centred[j]) / 2;
    radius_ = std::max(radius_, std::sqrt(2 * half_norms_(0, j)));
    kernels::Scale(-1, centred[j], centred[j]);
  }
  negated_words_.Pack(centred);
}

void WordScorer::Score(FloatView queries, Matrix<float>& centred, PaddedMatrix& scores) const {
  Centre(queries, mean_, centred);
  scores.Resize(queries.rows(), negated_words_.size());
  kernels::Multiply(centred, negated_words_, scores, kernels::EveryRow(half_norms_));
}

class WordSearch::PrunedScorer {
 public:
  PrunedScorer(FloatView words, const Pca& pca, int components)
      : mean_(pca.mean),
        axes_(pca.axes.view().Rows(0, components)),
        half_norms_(ScoreOffsets(words.rows())) {
    Matrix<float> centred;
    Matrix<float> projected(words.rows(), components);
    for (int first = 0; first < words.rows(); first += kQueryBlock) {
      Centre(words.Rows(first, kQueryBlock), mean_, centred);
      kernels::Multiply(centred, axes_, projected.view().Rows(first, kQueryBlock));
      for (int i = 0; i < centred.rows(); ++i) {
        const float kept = Dot(projected[first + i], projected[first + i]);
        half_norms_(0, first + i) = kept / 2;
        radius_ = std::max(radius_, std::sqrt(kept));
        kernels::Scale(-1, projected[first + i], projected[first + i]);
      }
    }
    negated_words_ = kernels::ShortVectors(projected);

    double lost = std::numeric_limits<double>::min();
    double lost_squares = 0;
    for (const double variance : std::span(pca.variances).subspan(components)) {
      lost += variance;
      lost_squares += Square(variance);
    }
    lost_deviation_ = static_cast<float>(std::sqrt(lost_squares / lost));
  }

  // margins[i] is how far apart two of query i's scores may be, and yet in the wrong order.
  void Score(FloatView queries, Matrix<float>& centred, Matrix<float>& projected,
             PaddedMatrix& scores, std::span<float> margins) const {
    Centre(queries, mean_, centred);
    projected.Resize(queries.rows(), axes_.size());
    kernels::Multiply(centred, axes_, projected);
    scores.Resize(queries.rows(), negated_words_.size());
    kernels::MultiplyShort(projected, negated_words_, half_norms_, scores);
    for (int i = 0; i < queries.rows(); ++i) {
      const float kept = Dot(projected[i], projected[i]);
      const float lost = std::max(Dot(centred[i], centred[i]) - kept, 0.0F);
      margins[i] = kDeviations * lost_deviation_ * std::sqrt(lost) +
                   8 * kernels::ShortVectors::kRoundingError * radius_ * std::sqrt(kept);
    }
  }

 private:
  Matrix<float> mean_;
  kernels::PackedVectors axes_;
  kernels::ShortVectors negated_words_;
  PaddedMatrix half_norms_;
  float radius_ = 0;
  float lost_deviation_ = 0;  // Of the words, along a typical direction that is left out.
};

WordSearch::WordSearch(FloatView words, SearchMode mode) : words_(words) {
  if (mode == SearchMode::kPruned && words.cols() <= kMaxPrunedDimension &&
      PruningPays(words.rows(), words.cols(), kernels::kPanel)) {
    const Pca pca = FitPca(SpreadRows(words, kMaxPcaWords));
    const int components = ComponentsToKeep(pca.variances);
    if (PruningPays(words.rows(), words.cols(), components)) {
      pruned_ = std::make_unique<PrunedScorer>(words, pca, components);
      return;
    }
  }
  exact_ = std::make_unique<WordScorer>(words);
}

WordSearch::~WordSearch() = default;

void WordSearch::Find(FloatView queries, int k, Neighbors& neighbors) const {
  thread_local struct {
    Matrix<float> centred;
    Matrix<float> projected;
    PaddedMatrix scores;
    std::vector<int> shortlist;
  } scratch;
  auto& [centred, projected, scores, shortlist] = scratch;
  shortlist.resize(kernels::ShortlistRoom(words_.rows()));
  neighbors.words.Resize(queries.rows(), k);
  neighbors.squared_distances.Resize(queries.rows(), k);

  // Only words near the k-th can be lost, and the larger k is, the smaller their share.
  const float share = pruned_ && k > 5 ? std::sqrt(5 / static_cast<float>(k)) : 1;

  for (int first = 0; first < queries.rows(); first += kQueryBlock) {
    const FloatView block = queries.Rows(first, kQueryBlock);
    std::array<float, kQueryBlock> margins;
    if (pruned_) {
      pruned_->Score(block, centred, projected, scores, margins);
    } else {
      exact_->Score(block, centred, scores);
      const float radius = exact_->radius();
      const float rounding = static_cast<float>(block.cols() + 2) * 0x1p-23F * radius;
      for (int i = 0; i < block.rows(); ++i) {
        margins[i] = rounding * (radius + std::sqrt(Dot(centred[i], centred[i])));
      }
    }
    for (int i = 0; i < block.rows(); ++i) {
      int count = kernels::Shortlist(scores[i], k, share * margins[i], shortlist.data());
      if (count < k) {  // Only if scores overflowed.
        count = words_.rows();
        std::iota(shortlist.begin(), shortlist.end(), 0);
      }
      kernels::NearestAmong(block[i], words_, std::span(shortlist).first(count),
                            neighbors.words[first + i], neighbors.squared_distances[first + i]);
    }
  }
}

}  // namespace patchlex
