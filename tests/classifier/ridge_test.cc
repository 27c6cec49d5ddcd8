#include "classifier/ridge.h"

#include "linalg/gram.h"
#include "linalg/large_matrices.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

using kernels::PaddedMatrix;

TEST(LargeMatrices, TheInverseTimesTheMatrixIsTheIdentity) {
  for (const int n : {1, 7, 201, 400}) {
    PaddedMatrix matrix = LinearGram(Uniform(n, 300, n, -0.1F, 0.1F), Context());
    for (int i = 0; i < n; ++i) matrix(i, i) += 0.2F;
    PaddedMatrix inverse = matrix;
    InvertLarge(inverse, Context());
    const PaddedMatrix product = Product(inverse, matrix, Context());
    for (int i = 0; i < n; i += 13) {
      for (int j = 0; j < n; ++j) {
        double sum = 0;
        for (int k = 0; k < n; ++k) sum += double{inverse(i, k)} * matrix(k, j);
        ASSERT_NEAR(sum, i == j ? 1 : 0, 1e-4);
        ASSERT_NEAR(product(i, j), sum, 1e-4);
      }
    }
  }
}

// A block that tells three classes apart, and one of noise. Groups have three items, of all
// classes.
class TwoBlocks : public ::testing::Test {
 protected:
  static constexpr int kItems = 45;

  TwoBlocks() {
    Matrix<float> telling = Uniform(kItems, 40, 1, -0.25F, 0.25F);
    for (int i = 0; i < kItems; ++i) {
      labels_.push_back(i % 3);
      groups_.push_back(i / 3);
      telling(i, i % 3) += 0.4F;
    }
    grams_ = {LinearGram(telling, context_),
              LinearGram(Uniform(kItems, 40, 2, -0.25F, 0.25F), context_)};
  }
  RidgeProblem Problem() const { return {grams_, {.c = 2}, {{labels_, 3, groups_}, 0}}; }

  // Σ α·(K + 1), with the first block at `weight`.
  float Score(const Ridge& ridge, const std::vector<int>& trained, float weight, int item,
              int label) const {
    double sum = 0;
    for (int j = 0; j < Size(trained); ++j) {
      sum += ridge.coefficients()(j, label) * (weight * double{grams_[0](item, trained[j])} +
                                               (1.0 - weight) * grams_[1](item, trained[j]) + 1);
    }
    return static_cast<float>(sum);
  }

  Context context_;
  std::vector<int> labels_;
  std::vector<int> groups_;
  std::vector<PaddedMatrix> grams_;
};

TEST_F(TwoBlocks, TheCoefficientsAreOptimal) {
  const RidgeProblem problem = Problem();
  const Ridge ridge(problem, {{0.7F, 0.3F}, 2}, Iota(kItems), context_);
  for (int i = 0; i < kItems; ++i)  // At the optimum, α = 2C·residual.
    EXPECT_NEAR(ridge.coefficients()(i, 1),
                4 * ((labels_[i] == 1 ? 1 : -1) - Score(ridge, Iota(kItems), 0.7F, i, 1)), 1e-3);
}

TEST_F(TwoBlocks, ValidationEqualsLeavingOutEachGroupAndHasItsGradient) {
  const RidgeProblem problem = Problem();
  Matrix<float> scores(kItems, 3);
  for (int first = 0; first < kItems; first += 3) {
    std::vector<int> rest = Iota(kItems);
    rest.erase(rest.begin() + first, rest.begin() + first + 3);
    const Ridge ridge(problem, {{0.5F, 0.5F}, 2}, rest, context_);
    for (int i = 0; i < 9; ++i)
      scores(first + i / 3, i % 3) = Score(ridge, rest, 0.5F, first + i / 3, i % 3);
  }
  const Ridge whole(problem, {{0.5F, 0.5F}, 2}, Iota(kItems), context_);
  EXPECT_LT(MaxDifference(whole.HeldOutScores(GroupMembers(groups_, kItems / 3)).values(),
                          scores.values()),
            1e-3);
  const LogLoss loss(scores, labels_, {});
  const auto validate = [&](float weight) {
    return Ridge(problem, {{weight, 0.5F}, 2}, Iota(kItems), context_).Validate();
  };
  EXPECT_NEAR(validate(0.5F).loss, loss.At(loss.Minimize()), 1e-4);
  EXPECT_NEAR(whole.Gradient(whole.Validate())[0],
              (validate(0.52F).loss - validate(0.48F).loss) / 0.04, 0.01);
}

TEST_F(TwoBlocks, TheTellingBlockWins) {
  EXPECT_GT(ChooseSetting(Problem(), {0.1F, 0.9F}, 8, Iota(kItems), context_).weights[0], 0.5);
}

// Two classes, `gap` apart along one of as many axes as there are items: a high C fits the noise.
double CostFor(float gap, const SvmOptions& options, int items = 300) {
  Matrix<float> vectors = Uniform(items, 300, 3, -0.1F, 0.1F);
  std::vector<int> labels(items);
  for (int i = 1; i < items; i += 2) {
    labels[i] = 1;
    vectors(i, 0) += gap;
  }
  const RidgeProblem problem{{LinearGram(vectors, Context())}, options, {{labels, 2}, 0}};
  return ChooseSetting(problem, {1}, 0, Iota(items), Context()).c;
}

TEST(Ridge, CFallsOnlyOnClearEvidenceAndUnlessItIsGiven) {
  EXPECT_LE(CostFor(0.2F, {}), 1);
  EXPECT_EQ(CostFor(0.2F, {}, 10), 50);
  EXPECT_EQ(CostFor(0.2F, {.c = 700}), 700);
}

TEST(Ridge, ARareClassIsNoClearEvidence) {
  std::vector<int> labels(203);
  std::fill_n(labels.begin(), 3, 1);
  for (int seed = 0; seed < 20; ++seed) {
    const RidgeProblem noise{
        {LinearGram(Uniform(203, 300, seed, -0.1F, 0.1F), Context())}, {}, {{labels, 2}, 0}};
    EXPECT_EQ(ChooseSetting(noise, {1}, 0, Iota(203), Context()).c, 50) << seed;
  }
}

}  // namespace
}  // namespace patchlex::test
