#include "codebook/kmeans.h"

#include <numeric>

#include "core/fail.h"
#include "core/random.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

constexpr std::string_view kSeedingStage = "Seeding the codebook";
constexpr std::string_view kKMeansStage = "Learning the codebook";
constexpr int kRoughParts = 4;
constexpr int kRoughPointsPerWord = 20;

// Draws words as k-means++ does: each is a point, picked in proportion to its squared distance
// from the words so far.
//
// Updating all the distances after each word would be bound by memory. So they are updated once
// per batch, by a matrix product. Within a batch, a point that is drawn by its stale distance is
// accepted with probability (true distance / stale distance), which gives the same distribution.
class Seeder {
 public:
  Seeder(FloatView points, std::vector<float> squared_distances, Random& random)
      : points_(points), squared_distances_(std::move(squared_distances)), random_(random) {}

  void Fill(MatrixView<float> words, const Context& context) {
    for (int filled = 0; filled < words.rows();) {
      const int drawn = DrawBatch(words.Rows(filled, kBatch));
      if (drawn == 0) {
        Fail<DataError>(
            "the {} training descriptors have too few distinct values for the codebook: "
            "lower codebook.words, or use images with more detail",
            points_.rows());
      }
      const WordSearch search(words.Rows(filled, drawn), SearchMode::kExact);
      filled += drawn;
      if (filled == words.rows()) return;
      const Neighbors near =
          FindNeighbors(search, points_, 1, context.Within({kSeedingStage, filled, words.rows()}));
      for (int i = 0; i < points_.rows(); ++i) {
        squared_distances_[i] = std::min(squared_distances_[i], near.squared_distances(i, 0));
      }
    }
  }

 private:
  static constexpr int kBatch = 256;

  // Ends early once most draws are being rejected.
  int DrawBatch(MatrixView<float> words) {
    std::vector<double> cumulative(points_.rows());
    std::inclusive_scan(squared_distances_.begin(), squared_distances_.end(), cumulative.begin(),
                        std::plus(), 0.0);
    int drawn = 0;
    for (int draws = 0; draws < 8 * kBatch && drawn < words.rows() && cumulative.back() > 0;
         ++draws) {
      const auto found =
          std::ranges::upper_bound(cumulative, random_.Uniform() * cumulative.back());
      const int i = static_cast<int>(std::min(found, cumulative.end() - 1) - cumulative.begin());
      const double needed = random_.Uniform() * squared_distances_[i];
      int j = 0;
      while (j < drawn && kernels::SquaredDistance(points_[i], words[j]) > needed) ++j;
      if (j == drawn) std::ranges::copy(points_[i], words[drawn++].begin());
    }
    return drawn;
  }

  FloatView points_;
  std::vector<float> squared_distances_;
  Random& random_;
};

std::vector<float> DistancesOf(const Neighbors& near) {
  return {near.squared_distances.values().begin(), near.squared_distances.values().end()};
}

Matrix<float> SeedWords(int count, FloatView points, Random& random, const Context& context) {
  Matrix<float> words(count, points.cols());
  std::ranges::copy(points[random.Below(points.rows())], words[0].begin());
  const WordSearch first(words.view().Rows(0, 1), SearchMode::kExact);
  const Neighbors near = FindNeighbors(first, points, 1, context.Within({kSeedingStage, 0, count}));
  Seeder(points, DistancesOf(near), random).Fill(words.view().Rows(1, count), context);
  return words;
}

// Draws a new word for each that has no members. Returns whether there were any.
bool ReplaceEmptyWords(const Neighbors& near, FloatView points, Random& random,
                       const Context& context, Matrix<float>& words) {
  std::vector<int> empty = Iota(words.rows());
  for (const int word : near.words.values()) empty[word] = -1;
  std::erase(empty, -1);
  if (empty.empty()) return false;
  Matrix<float> fresh(Size(empty), words.cols());
  Seeder(points, DistancesOf(near), random).Fill(fresh, context);
  for (int i = 0; i < Size(empty); ++i) std::ranges::copy(fresh[i], words[empty[i]].begin());
  return true;
}

// Sums offsets from the old word, which keeps single precision accurate for large clusters.
void MoveToMeans(const Neighbors& near, FloatView points, const Context& context,
                 Matrix<float>& words) {
  const int share = DivideUp(words.rows(), context.threads());
  context.ForEachRange(kKMeansStage, words.rows(), share, [&](int first, int size) {
    Matrix<float> sums(size, words.cols());
    std::vector<float> counts(size);
    std::vector<float> offset(words.cols());
    for (int i = 0; i < points.rows(); ++i) {
      const int word = near.words(i, 0);
      if (word < first || word >= first + size) continue;
      kernels::Combine(1, points[i], -1, words[word], offset);
      kernels::AddScaled(1, offset, sums[word - first]);
      ++counts[word - first];
    }
    for (int j = 0; j < size; ++j)
      kernels::AddScaled(1 / std::max(counts[j], 1.0F), sums[j], words[first + j]);
  });
}

}  // namespace

Neighbors FindNeighbors(const WordSearch& search, FloatView points, int k, const Context& context) {
  Neighbors all{Matrix<int>(points.rows(), k), Matrix<float>(points.rows(), k)};
  const int step = std::clamp((1 << 20) / search.size() / 24, 1, 40) * 24;
  context.ForEachRange("Searching", points.rows(), step, [&](int first, int size) {
    Neighbors part;
    search.Find(points.Rows(first, size), k, part);
    std::ranges::copy(part.words.values(), &all.words(first, 0));
    std::ranges::copy(part.squared_distances.values(), &all.squared_distances(first, 0));
  });
  return all;
}

Matrix<float> KMeans(const KMeansOptions& options, FloatView points, std::uint64_t seed,
                     const Context& context) {
  if (points.rows() < options.words) {
    Fail<DataError>(
        "there are fewer descriptors ({}) than words ({}): lower codebook.words, add training "
        "data, or raise sample.descriptors",
        points.rows(), options.words);
  }
  Random random(seed, Stream::kSeeding);
  Matrix<float> words = SeedWords(options.words, points, random, context);
  context.Report({kSeedingStage, options.words, options.words});

  // The first rounds move the words far, so a part of the points steers them as well as all do.
  const bool has_plenty = points.rows() / kRoughParts >= kRoughPointsPerWord * options.words;
  const int rough_iterations = has_plenty ? options.iterations / 2 : 0;

  Matrix<int> previous;
  for (int iteration = 0;; ++iteration) {
    const Context round = context.Within({kKMeansStage, iteration, options.iterations + 1});
    const WordSearch search(words, options.search);
    if (iteration < rough_iterations) {
      const FloatView part = SpreadRows(points.Rows(iteration % kRoughParts, points.rows()),
                                        points.rows() / kRoughParts + 1);
      MoveToMeans(FindNeighbors(search, part, 1, round), part, round, words);
      continue;
    }
    Neighbors near = FindNeighbors(search, points, 1, round);
    while (ReplaceEmptyWords(near, points, random, round, words)) {
      near = FindNeighbors(WordSearch(words, SearchMode::kExact), points, 1, round);
    }
    if (iteration == options.iterations || near.words == previous) break;
    MoveToMeans(near, points, round, words);
    previous = std::move(near.words);
  }
  context.Report({kKMeansStage, 1, 1});
  return words;
}

}  // namespace patchlex
