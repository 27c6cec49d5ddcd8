#include "coding/low_rank_solver.h"
#include "support/reference.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

using SolverOptions = LowRankSolver::Options;

Matrix<float> CentredUnit(FloatView rows, const Matrix<float>& mean) {
  Matrix<float> scaled(rows);
  for (int i = 0; i < rows.rows(); ++i) {
    const auto length = static_cast<float>(std::sqrt(SquaredDistance(rows[i], mean[0])));
    for (int t = 0; t < rows.cols(); ++t) scaled(i, t) = (rows(i, t) - mean(0, t)) / length;
  }
  return scaled;
}

// The descriptors of a small patch of texture, on `words` words.
struct Problem {
  Problem(int index, int words)
      : x(CentredUnit(TextureSift(index, 28).values, MeanRow(TextureWords()))),
        d(CentredUnit(TextureWords().view().Rows(0, words), MeanRow(TextureWords()))),
        gram(ToDense(d) * ToDense(d).transpose()),
        correlation(ToDense(d) * ToDense(x).transpose()) {}

  Dense Gradient(const Dense& z) const { return gram * z - correlation; }

  double Objective(const SolverOptions& options, const Dense& z) const {
    return (ToDense(x) - z.transpose() * ToDense(d)).squaredNorm() / 2 +
           options.lambda1 * Decompose(z).sigma.sum() + options.lambda2 * z.cwiseAbs().sum();
  }

  // Davis and Yin's three-operator splitting: another algorithm than the one under test.
  // `certificate` receives a subgradient of the nuclear norm at the optimum.
  Dense Optimum(const SolverOptions& options, Dense* certificate = nullptr) const {
    const double step = 1.5 / Decompose(gram).sigma(0);
    Dense state = Dense::Zero(d.rows(), x.rows());
    for (;;) {
      const Dense low_rank = ShrinkSingularValues(state, step * options.lambda1);
      const Dense moved = 2 * low_rank - state - step * Gradient(low_rank);
      Dense sparse = (moved.array() - step * options.lambda2).max(0);
      if (!options.nonnegative) sparse += (moved.array() + step * options.lambda2).min(0).matrix();
      if ((sparse - low_rank).norm() < 1e-5) {
        if (certificate != nullptr) *certificate = (state - low_rank) / (step * options.lambda1);
        return sparse;
      }
      state += sparse - low_rank;
    }
  }

  Dense Solve(const SolverOptions& options) const {
    LowRankSolver solver;
    EXPECT_TRUE(solver.Solve(options, x, d).converged);
    return ToDense(solver.codes());
  }

  Matrix<float> x;
  Matrix<float> d;
  Dense gram;
  Dense correlation;
};

TEST(LowRankSolver, ATightSolveMeetsTheOptimalityConditions) {
  for (const int words : {24, 10}) {  // More words than descriptors, and fewer.
    for (const bool nonnegative : {true, false}) {
      const Problem problem(words, words);
      const SolverOptions options{.lambda1 = 0.3F,
                                  .lambda2 = 0.1F,
                                  .nonnegative = nonnegative,
                                  .tolerance = 1e-5F,
                                  .max_iterations = 20000};
      Dense w;
      const Dense optimum = problem.Optimum(options, &w);
      const Dense z = problem.Solve(options);
      EXPECT_NEAR(problem.Objective(options, z) / problem.Objective(options, optimum), 1, 1e-4);
      // W is a subgradient of ‖Z‖_* if ‖W‖₂ ≤ 1 and ⟨W, Z⟩ = ‖Z‖_*. With it, Z must solve a lasso.
      EXPECT_LT(Decompose(w).sigma(0), 1 + 1e-9);
      EXPECT_NEAR(w.cwiseProduct(z).sum() / Decompose(z).sigma.sum(), 1, 1e-3);
      EXPECT_LT(LassoViolation(z, problem.Gradient(z) + options.lambda1 * w, options.lambda2,
                               nonnegative),
                5e-3);
    }
  }
}

TEST(LowRankSolver, TheDefaultEndsWithinOnePercent) {
  std::vector<Problem> problems;
  double best = 0;
  for (int index = 0; index < 4; ++index) {
    const Problem& problem = problems.emplace_back(index, 40);
    best += problem.Objective({}, problem.Optimum({}));
  }
  OnEveryTarget([&] {
    double reached = 0;
    for (const Problem& problem : problems) reached += problem.Objective({}, problem.Solve({}));
    EXPECT_NEAR(reached / best, 1.005, 0.005);
  });
}

TEST(LowRankSolver, ThePapersGrowingPenaltyComesClose) {
  const Problem problem(1, 24);
  const SolverOptions options{.nonnegative = false,
                              .tolerance = 0,
                              .max_iterations = 80,
                              .penalty = 0.01F,
                              .penalty_growth = 1.1F,
                              .relaxation = 1};
  LowRankSolver solver;
  solver.Solve(options, problem.x, problem.d);
  EXPECT_NEAR(problem.Objective(options, ToDense(solver.codes())) /
                  problem.Objective(options, problem.Optimum(options)),
              1, 1e-3);
}

TEST(LowRankSolver, WithoutTheNuclearNormItIsTheLasso) {
  const Problem problem(2, 40);
  const Dense z =
      problem.Solve({.lambda1 = 0, .lambda2 = 0.15F, .nonnegative = false, .tolerance = 1e-6F});
  EXPECT_LT(LassoViolation(z, problem.Gradient(z), 0.15), 1e-4);
  const Dense lasso = ToDense(CodeOn(problem.d, {problem.x}, SmallOptions("sparse")));
  EXPECT_LT((z.transpose() - lasso).cwiseAbs().maxCoeff(), 1e-3);
}

TEST(Lrsc, SolvesEachRegionOnItsNearestWordsAndReports) {
  const Matrix<float> values = TextureSift(3, 32).values;
  std::vector<int> regions(values.rows());
  for (int i = 0; i < Size(regions); ++i) regions[i] = i % 2 == 0 ? 7 : -3;
  std::vector<SolveSummary> summaries;
  const Matrix<float> codes =
      Densify(Vocabulary::Learn(values, SmallOptions("lrsc").Set("coder.neighbors=2"), Context(),
                                TextureWords())
                  .Encode({values, {}, regions}, Context(), &summaries));
  ASSERT_EQ(summaries.size(), 2);

  const Matrix<float> words = CentredUnit(TextureWords(), MeanRow(values));
  for (const SolveSummary& summary : summaries) {
    std::vector<int> members = Iota(values.rows());
    std::erase_if(members, [&](int i) { return regions[i] != summary.region; });
    const Matrix<float> x = CentredUnit(SelectRows(values, members), MeanRow(values));
    std::set<int> nearest;
    for (int i = 0; i < x.rows(); ++i)
      nearest.insert({ByDistance(x[i], words)[0].second, ByDistance(x[i], words)[1].second});
    const std::vector<int> dictionary(nearest.begin(), nearest.end());

    LowRankSolver solver;
    solver.Solve({}, x, SelectRows(words, dictionary));
    Dense z = Dense::Zero(x.rows(), words.rows());
    for (int j = 0; j < Size(dictionary); ++j)
      z.col(dictionary[j]) = ToDense(solver.codes()).row(j);
    EXPECT_LT((ToDense(SelectRows(codes, members)) - z).norm(), 1e-4);

    const SolverOptions options;
    EXPECT_NEAR(summary.objective,
                (ToDense(x) - z * ToDense(words)).squaredNorm() / 2 +
                    options.lambda1 * Decompose(z).sigma.sum() + options.lambda2 * z.sum(),
                1e-3);
    EXPECT_EQ(summary.words, Size(dictionary));
    EXPECT_TRUE(summary.converged);
  }
}

TEST(Lrsc, RescaledCodesLeaveResidualsAtRightAngles) {
  const Matrix<float> x = TextureSift(3, 32).values;
  const Options options = SmallOptions("lrsc").Set("coder.scaling=none").Set("coder.rescale=true");
  const Dense rebuilt = ToDense(CodeOn(TextureWords(), {x}, options)) * ToDense(TextureWords());
  EXPECT_GT(rebuilt.norm(), 1);
  EXPECT_LT((ToDense(x) - rebuilt).cwiseProduct(rebuilt).rowwise().sum().cwiseAbs().maxCoeff(),
            1e-5);
}

TEST(Lrsc, AHeavierNuclearNormLowersTheRank) {
  const Problem problem(1, 40);
  const auto rank = [&](float lambda1) {
    const SolverOptions options{
        .lambda1 = lambda1, .lambda2 = 0.02F, .tolerance = 1e-5F, .max_iterations = 20000};
    LowRankSolver solver;
    SolveSummary summary = solver.Solve(options, problem.x, problem.d);
    solver.Assess(options, problem.x, problem.d, summary);
    EXPECT_EQ(summary.rank, (Decompose(ToDense(solver.codes())).sigma.array() > 2e-4).count());
    return summary.rank;
  };
  EXPECT_LT(2 * rank(1.2F), rank(0.01F));
}

}  // namespace
}  // namespace patchlex::test
