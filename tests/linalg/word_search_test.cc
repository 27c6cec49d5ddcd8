#include "linalg/word_search.h"

#include "support/support.h"

namespace patchlex::test {
namespace {

// The share of the true k nearest that the search finds. Its distances must be right regardless.
double Recall(const WordSearch& search, FloatView queries, FloatView words, int k) {
  Neighbors near;
  search.Find(queries, k, near);
  double found = 0;
  for (int i = 0; i < queries.rows(); ++i) {
    const double kth = ByDistance(queries[i], words)[k - 1].first;
    EXPECT_TRUE(std::ranges::is_sorted(near.squared_distances[i]));
    EXPECT_EQ(Size(std::set(near.words[i].begin(), near.words[i].end())), k);
    for (int r = 0; r < k; ++r) {
      const double squared = SquaredDistance(queries[i], words[near.words(i, r)]);
      EXPECT_NEAR(near.squared_distances(i, r), squared, 1e-5 * squared);
      found += squared <= Square(kth) * (1 + 1e-5) ? 1 : 0;
    }
  }
  return found / (k * queries.rows());
}

TEST(WordSearch, ExactEqualsBruteForce) {
  OnEveryTarget([] {
    for (const auto& [count, dimension, k] : {std::tuple(1, 1, 1),
                                              {5, 3, 5},
                                              {33, 17, 16},
                                              {300, 82, 40},
                                              {2100, 8, 1},
                                              {400, 16, 150}}) {
      const Matrix<float> words = Uniform(count, dimension, 1);
      EXPECT_EQ(Recall(WordSearch(words, SearchMode::kExact), Uniform(50, dimension, 2), words, k),
                1);
    }
  });
}

TEST(WordSearch, ExactIsNotFooledByAFarOrigin) {
  const Matrix<float> words = Uniform(200, 16, 1, 1000, 1001);
  EXPECT_EQ(Recall(WordSearch(words, SearchMode::kExact), Uniform(50, 16, 2, 1000, 1001), words, 5),
            1);
}

TEST(WordSearch, TiesGoToTheEarlierWord) {
  OnEveryTarget([] {
    for (const int count : {20, 300}) {
      Neighbors near;
      WordSearch(Matrix<float>(count, 4, 1), SearchMode::kPruned)
          .Find(Matrix<float>(1, 4), 3, near);
      EXPECT_THAT(near.words[0], ::testing::ElementsAre(0, 1, 2));
    }
  });
}

// Most of the variance lies in a few directions, as it does for SIFT.
Matrix<float> Structured(int rows, int seed) {
  Matrix<float> points = Uniform(rows, 96, seed);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < 96; ++j) points(i, j) /= static_cast<float>(3 + j);
  }
  return points;
}

TEST(WordSearch, PrunedFindsNearlyAll) {
  const Matrix<float> words = Structured(700, 1);
  OnEveryTarget([&] {
    const WordSearch search(words, SearchMode::kPruned);
    ASSERT_TRUE(search.is_pruned());
    EXPECT_GE(Recall(search, Structured(200, 2), words, 5), 0.995);
  });
}

TEST(WordSearch, PrunedIsExactWhereThereIsNoStructure) {
  const Matrix<float> words = Uniform(700, 96, 1);
  EXPECT_EQ(Recall(WordSearch(words, SearchMode::kPruned), Uniform(50, 96, 2), words, 5), 1);
}

}  // namespace
}  // namespace patchlex::test
