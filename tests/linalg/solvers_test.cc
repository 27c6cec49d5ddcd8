#include "linalg/gram.h"
#include "linalg/lasso.h"
#include "linalg/min_cut.h"
#include "linalg/pca.h"
#include "linalg/singular_value_shrinker.h"
#include "support/reference.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

TEST(SingularValueShrinker, MatchesTheSvd) {
  for (const auto& [rows, cols] : {std::pair(40, 18), {18, 40}, {1, 5}, {7, 7}}) {
    for (const float threshold : {1e-4F, 0.1F, 1.0F, 3.0F, 50.0F}) {
      for (const bool exact : {true, false}) {
        kernels::PaddedMatrix a;
        a.Reset(rows, cols);
        Transpose(Uniform(cols, rows, rows), a);
        const Dense expected = ShrinkSingularValues(ToDense(a), threshold);
        SingularValueShrinker().Shrink(threshold, exact, a);
        EXPECT_LT(Decompose(ToDense(a) - expected).sigma(0), exact ? 1e-5 : 0.25 * threshold)
            << rows << "x" << cols << " at " << threshold;
      }
    }
  }
}

TEST(SingularValueShrinker, SparesTheLargest) {
  kernels::PaddedMatrix a;
  a.Reset(9, 5);
  Transpose(Uniform(5, 9, 1), a);
  const auto before = Decompose(ToDense(a)).sigma;
  SingularValueShrinker().Shrink(0.5F, false, a, 2);
  for (int i = 0; i < 5; ++i)
    EXPECT_NEAR(Decompose(ToDense(a)).sigma(i), i < 2 ? before(i) : before(i) - 0.5, 1e-5);
}

TEST(Lasso, MeetsItsOptimalityConditions) {
  OnEveryTarget([] {
    for (const auto& [count, dimension] : {std::pair(60, 20), {40, 3}, {5, 30}}) {
      Matrix<float> words = Uniform(count, dimension, count);
      std::ranges::copy(words[0], words[1].begin());  // A duplicate makes the Gram matrix singular.
      const kernels::PaddedMatrix gram = LinearGram(words, Context(1));
      LassoSolver solver(gram);
      for (int seed = 0; seed < 20; ++seed) {
        const float lambda = seed % 2 == 0 ? 0.02F : 0.3F;
        const float ridge = seed % 4 < 2 ? 0 : 0.5F;
        const Dense c = ToDense(words) * ToDense(Uniform(dimension, 1, seed));
        solver.Solve(std::vector<float>(c.data(), c.data() + count), lambda, ridge);
        Dense z = Dense::Zero(count, 1);
        for (int i = 0; i < Size(solver.words()); ++i) z(solver.words()[i]) = solver.weights()[i];
        EXPECT_LT(LassoViolation(z, ToDense(gram) * z + ridge * z - c, lambda), 2e-4)
            << count << " " << seed;
      }
    }
  });
}

TEST(Gram, MatchesPlainSums) {
  const Matrix<float> vectors = Uniform(210, 300, 1);
  const Dense dense = ToDense(vectors);
  EXPECT_LT(
      (ToDense(LinearGram(vectors, Context(2))) - dense * dense.transpose()).cwiseAbs().maxCoeff(),
      1e-3);
  const kernels::PaddedMatrix intersections = IntersectionGram(vectors, Context(2));
  for (const int i : {0, 100, 209}) {
    for (int j = 0; j < 210; ++j)
      EXPECT_NEAR(intersections(i, j), dense.row(i).cwiseMin(dense.row(j)).sum(), 1e-3);
  }
}

TEST(Pca, DiagonalisesTheCovariance) {
  const Matrix<float> points = Uniform(1200, 7, 1, 10, 12);
  const Pca pca = FitPca(points);
  const Dense centred = ToDense(points) - ToDense(points).colwise().mean().replicate(1200, 1);
  const Dense projected = centred * ToDense(pca.axes).transpose();
  Dense covariance = projected.transpose() * projected / 1200;
  for (int i = 0; i < 7; ++i) covariance(i, i) -= pca.variances[i];
  EXPECT_LT(covariance.norm(), 1e-5);
  EXPECT_NEAR(projected.norm(), centred.norm(), 1e-4);
  EXPECT_TRUE(std::ranges::is_sorted(pca.variances, std::greater()));
}

TEST(CheapestSubset, EqualsExhaustiveSearch) {
  constexpr int kItems = 8;
  for (int seed = 0; seed < 50; ++seed) {
    Random random = Seeded(seed);
    const Matrix<float> costs = Uniform(1, kItems, seed, -0.5F, 1.5F);
    std::vector<Bond> bonds;
    for (int i = 0; i < 10; ++i) {
      const std::vector<int> ends = random.Choose(2, kItems);
      bonds.push_back({ends[0], ends[1], static_cast<float>(random.Uniform())});
    }
    const auto cost = [&](const auto& is_member) {
      double sum = 0;
      for (int i = 0; i < kItems; ++i) sum += is_member(i) ? costs(0, i) : 0;
      for (const Bond& bond : bonds)
        sum -= is_member(bond.first) && is_member(bond.second) ? bond.reward : 0;
      return sum;
    };
    double best = 0;
    for (int set = 0; set < 1 << kItems; ++set)
      best = std::min(best, cost([=](int i) { return (set >> i & 1) != 0; }));
    const std::vector<bool> chosen = CheapestSubset(costs[0], bonds);
    EXPECT_NEAR(cost([&](int i) { return chosen[i]; }), best, 1e-6);
  }
}

}  // namespace
}  // namespace patchlex::test
