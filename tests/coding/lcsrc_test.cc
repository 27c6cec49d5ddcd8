#include "coding/lcsrc.h"

#include <bit>
#include <cmath>

#include "support/support.h"

namespace patchlex::test {
namespace {

// A 2×3 grid of sites. Picks are bit sets over a site's candidates.
struct Grid {
  Grid(int seed, int count, int k) : words(Uniform(6, 2, seed)), distances(6, 6), k(k) {
    for (int i = 0; i < 36; ++i)
      distances(i / 6, i % 6) =
          static_cast<float>(std::sqrt(SquaredDistance(words[i / 6], words[i % 6])));
    WordSearch(words, SearchMode::kExact).Find(Uniform(6, 2, seed + 1000), count, candidates);
  }

  double Between(int a, unsigned a_picks, int b, unsigned b_picks) const {
    double sum = 0;
    for (unsigned p = a_picks; p != 0; p &= p - 1) {
      for (unsigned q = b_picks; q != 0; q &= q - 1) {
        sum += distances(candidates.words(a, std::countr_zero(p)),
                         candidates.words(b, std::countr_zero(q)));
      }
    }
    return sum;
  }

  double Energy(const std::array<unsigned, 6>& picks) const {
    double energy = 0;
    for (int i = 0; i < 6; ++i) {
      for (unsigned p = picks[i]; p != 0; p &= p - 1)
        energy += candidates.squared_distances(i, std::countr_zero(p));
    }
    for (const auto& [a, b, weight] : links) {
      energy += weight / static_cast<double>(k) *
                (Between(a, picks[a], b, picks[b]) -
                 (Between(a, picks[a], a, picks[a]) + Between(b, picks[b], b, picks[b])) / 2);
    }
    return energy;
  }

  double Exhaustive(std::array<unsigned, 6> picks = {}, int site = 0) const {
    if (site == 6) return Energy(picks);
    double best = INFINITY;
    for (picks[site] = 0; picks[site] < 1U << candidates.words.cols(); ++picks[site]) {
      if (std::popcount(picks[site]) == k) best = std::min(best, Exhaustive(picks, site + 1));
    }
    return best;
  }

  std::array<unsigned, 6> Expansion(int sweeps) const {
    const Matrix<char> picked = PickWords(distances, candidates, links, k, sweeps);
    std::array<unsigned, 6> picks = {};
    for (int i = 0; i < 6; ++i) {
      for (int c = 0; c < picked.cols(); ++c)
        picks[i] |= static_cast<unsigned>(picked(i, c) != 0) << c;
      EXPECT_EQ(std::popcount(picks[i]), k);
    }
    return picks;
  }

  Matrix<float> words;
  Matrix<float> distances;
  Neighbors candidates;
  std::vector<Link> links = {{0, 1, 0.8F}, {1, 2, 1}, {3, 4, 0.6F}, {4, 5, 1},
                             {0, 3, 0.7F}, {1, 4, 1}, {2, 5, 0.9F}};
  int k;
};

// α-expansion is a local search. Under links ten times the default strength, it may miss the
// optimum, but seldom and by little.
TEST(WordField, MostlyEqualsExhaustiveSearch) {
  for (const auto& [count, k] : {std::pair(4, 1), {3, 2}, {4, 2}}) {
    int optimal = 0;
    double possible_gain = 0;
    double gain = 0;
    for (int seed = 0; seed < 20; ++seed) {
      const Grid grid(seed, count, k);
      const double start = grid.Energy(grid.Expansion(0));
      const double best = grid.Exhaustive();
      const double found = grid.Energy(grid.Expansion(10));
      optimal += found < best + 1e-5 ? 1 : 0;
      possible_gain += start - best;
      gain += start - found;
    }
    EXPECT_GE(optimal, 17) << k << " of " << count;
    EXPECT_GT(gain, 0.9 * possible_gain) << k << " of " << count;
  }
}

TEST(WordField, NoSetOfSitesGainsByTakingOneWord) {
  for (int seed = 0; seed < 50; ++seed) {
    const Grid grid(seed, 4, 1);
    const std::array<unsigned, 6> found = grid.Expansion(10);
    for (int move = 0; move < 6 * 64; ++move) {
      std::array<unsigned, 6> picks = found;
      for (int i = 0; i < 6 * 4; ++i) {
        if ((move >> i / 4 & 1) != 0 && grid.candidates.words(i / 4, i % 4) == move / 64)
          picks[i / 4] = 1U << i % 4;
      }
      EXPECT_GT(grid.Energy(picks), grid.Energy(found) - 1e-5);
    }
  }
}

TEST(Lcsrc, LinksSimilarNeighboursWithinEachGrid) {
  const Codebook codebook{{{"words", Uniform(10, 2, 1)}}};
  const Matrix<float> values = MatrixOf({{1, 0}, {1, 0}, {2, 0}, {0, 1}, {1, 0}, {4, 1}});
  const Matrix<float> positions =
      MatrixOf({{0, 0}, {1, 0}, {0, 1}, {1, 1}, {0.2F, 0.5F}, {0.6F, 0.5F}});
  std::vector<std::tuple<int, int, float>> links;
  for (const auto& [a, b, weight] :
       LcsrcCoder({.smoothness = 1}, codebook).FindLinks({values, positions})) {
    links.emplace_back(a, b, weight);
  }
  EXPECT_THAT(links, ::testing::ElementsAre(std::tuple(0, 1, 1), std::tuple(0, 2, 1),
                                            std::tuple(4, 5, 0.8F)));
}

TEST(Lcsrc, WithoutSmoothingItIsLscOrLlc) {
  const Descriptors descriptors = TextureSift(1);
  for (const std::string weights : {"lsc", "llc"}) {
    const Options options =
        SmallOptions("lcsrc").Set("coder.weights", weights).Set("coder.min_similarity=0.3");
    const Matrix<float> plain = CodeOn(TextureWords(), descriptors.view(), SmallOptions(weights));
    EXPECT_EQ(
        CodeOn(TextureWords(), descriptors.view(), Options(options).Set("coder.smoothness=0")),
        plain);
    EXPECT_NE(CodeOn(TextureWords(), descriptors.view(), options), plain);
  }
}

}  // namespace
}  // namespace patchlex::test
