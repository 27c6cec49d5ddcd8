#include "codebook/kmeans.h"

#include <cmath>

#include "codebook/refinement.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

std::vector<std::vector<int>> Clusters(FloatView points, FloatView words) {
  std::vector<int> nearest(points.rows());
  for (int i = 0; i < points.rows(); ++i) nearest[i] = ByDistance(points[i], words)[0].second;
  return GroupMembers(nearest, words.rows());
}

TEST(KMeans, EndsWithEachWordAtTheMeanOfItsCluster) {
  const Matrix<float> points = Uniform(600, 5, 1);
  const Matrix<float> words = KMeans({.words = 20, .iterations = 500}, points, 0, Context(2));
  for (int j = 0; const auto& members : Clusters(points, words)) {
    EXPECT_LT(MaxDifference(words[j++], MeanRow(SelectRows(points, members))[0]), 1e-5);
  }
  EXPECT_EQ(KMeans({.words = 20, .iterations = 500}, points, 0, Context(1)), words);
  EXPECT_NE(KMeans({.words = 20, .iterations = 500}, points, 1, Context(1)), words);
}

TEST(KMeans, LeavesNoWordEmpty) {
  for (int seed = 0; seed < 300; ++seed) {
    Matrix<float> points = Uniform(40, 1, seed);
    for (float& value : points.values()) value = std::round(300 * std::pow(value, 3.0F));
    const Matrix<float> words =
        KMeans({.words = 12, .iterations = seed % 4}, points, seed, Context(1));
    EXPECT_THAT(Clusters(points, words), ::testing::Each(::testing::Not(::testing::IsEmpty())));
  }
}

TEST(KMeans, SeedsInProportionToSquaredDistance) {
  // The chance that a point is the one left out, by summing over the 24 orders of drawing.
  const Matrix<float> points = MatrixOf({{0}, {1}, {3}, {7}});
  std::array<double, 4> expected = {};
  std::array order = {0, 1, 2, 3};
  do {
    double chance = 0.25;
    for (int drawn = 1; drawn < 3; ++drawn) {
      const Matrix<float> words = SelectRows(points, std::span(order).first(drawn));
      double total = 0;
      for (int i = 0; i < 4; ++i) total += Square(ByDistance(points[i], words)[0].first);
      chance *= Square(ByDistance(points[order[drawn]], words)[0].first) / total;
    }
    expected[order[3]] += chance;
  } while (std::ranges::next_permutation(order).found);

  constexpr int kRuns = 4000;
  const Context context(1);
  for (int seed = 0; seed < kRuns; ++seed) {
    const Matrix<float> words = KMeans({.words = 3, .iterations = 0}, points, seed, context);
    for (int i = 0; i < 4; ++i)
      expected[i] -= ByDistance(points[i], words)[0].first > 0 ? 1.0 / kRuns : 0;
  }
  EXPECT_THAT(expected, ::testing::Each(::testing::DoubleNear(0, 0.025)));
}

TEST(KMeans, RefusesTooFewDistinctPoints) {
  EXPECT_ERROR(DataError, "fewer descriptors (5) than words (6)",
               KMeans({.words = 6}, Uniform(5, 2, 1), 0, Context()));
  EXPECT_ERROR(DataError, "too few distinct",
               KMeans({.words = 3}, MatrixOf({{1}, {2}, {1}, {2}}), 0, Context()));
}

TEST(Refinement, MatchesItsDefinition) {
  constexpr int kNearest = 15;  // 5·log₁₀ 1000.
  const Matrix<float> points = Uniform(1000, 3, 1);
  for (const float threshold : {0.1F, 0.9F}) {
    Matrix<float> expected = Uniform(30, 3, 2, -1.3F, 1.3F);
    Matrix<float> words = expected;
    int moves = 0;
    for (int j = 0; j < 3 * expected.rows(); ++j) {
      const std::span<float> word = expected[j / 3];
      const auto order = ByDistance(word, points);
      std::array<double, 3> v = {};
      for (int i = 0; i < 3 * kNearest; ++i)
        v[i % 3] += (points(order[i / 3].second, i % 3) - word[i % 3]) / order[i / 3].first;
      const auto positive =
          std::count_if(order.begin(), order.begin() + kNearest, [&](const auto& near) {
            double side = 0;
            for (int t = 0; t < 3; ++t) side += v[t] * (points(near.second, t) - word[t]);
            return side >= 0;
          });
      if (static_cast<float>(positive) < threshold * kNearest) continue;
      for (int t = 0; t < 3; ++t) word[t] += static_cast<float>(0.01 * v[t]);
      ++moves;
    }
    RefineWords({.iterations = 3, .threshold = threshold, .step = 0.01F}, points,
                SearchMode::kExact, Context(), words);
    EXPECT_LT(MaxDifference(words.values(), expected.values()), 1e-5);
    EXPECT_TRUE(threshold < 0.5 ? moves == 90 : moves > 10 && moves < 80) << moves;
  }
}

}  // namespace
}  // namespace patchlex::test
