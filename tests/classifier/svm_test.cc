#include "classifier/svm.h"

#include <libsvm/svm.h>
#include <linear.h>

#include <Eigen/Cholesky>

#include "classifier/finishing.h"
#include "classifier/streamed_machines.h"
#include "classifier/svm_machines.h"
#include "linalg/gram.h"
#include "linalg/local_store.h"
#include "support/reference.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

constexpr int kItems = 120;
constexpr int kDimension = 30;

struct Overlapping {
  explicit Overlapping(int items = kItems, int every = 3, int seed = 1)
      : x(Uniform(items, kDimension, seed, 0, 0.3F)) {
    for (int i = 0; i < items; ++i) {
      labels.push_back(i % every == 0 ? 0 : 1);
      signs.push_back(labels[i] == 0 ? 1 : -1);
      for (float& value : x[i].subspan(labels[i] == 0 ? 0 : 4, 4)) value += 0.06F;
    }
  }

  Matrix<float> x;
  std::vector<int> labels;
  std::vector<double> signs;
};

// The weights, with the bias last.
Dense LibLinear(Overlapping data, double c) {
  std::vector<std::vector<feature_node>> rows(kItems);
  std::vector<feature_node*> pointers;
  for (int i = 0; i < kItems; ++i) {
    for (int t = 0; t < kDimension; ++t) rows[i].push_back({t + 1, data.x(i, t)});
    rows[i].insert(rows[i].end(), {{kDimension + 1, 1}, {-1, 0}});
    pointers.push_back(rows[i].data());
  }
  const problem task{kItems, kDimension + 1, data.signs.data(), pointers.data(), 1};
  parameter settings = {};
  settings.solver_type = L2R_L2LOSS_SVC;
  settings.eps = 1e-8;
  settings.C = c;
  set_print_string_function([](const char*) {});
  model* trained = train(&task, &settings);
  Dense w = Eigen::Map<Dense>(trained->w, kDimension + 1, 1);
  free_and_destroy_model(&trained);
  return w;
}

// The betas and the scores, under a preconditioner from a third of the items.
std::pair<Matrix<float>, Matrix<float>> Streamed(const Overlapping& data, Loss loss,
                                                 std::span<const float> costs,
                                                 int classes_at_once) {
  const LocalStore vectors(data.x);
  const StreamedSolver solver(vectors, vectors.Gram(kItems / 3, Context()), {data.labels, 2}, loss,
                              classes_at_once, Context());
  Matrix<float> betas(2, kItems);
  Matrix<float> scores = solver.Solve(costs, 1e-6F, betas, Context());
  return {std::move(betas), std::move(scores)};
}

TEST(LinearSvm, ReachesLibLinearsObjective) {
  Overlapping data;
  Dense x = Dense::Ones(kItems, kDimension + 1);
  x.leftCols(kDimension) = ToDense(data.x);
  const Dense y = Eigen::Map<Dense>(data.signs.data(), kItems, 1);
  for (const float c : {0.1F, 10.0F, 100.0F}) {
    const auto objective = [&](const Dense& w) {
      return w.squaredNorm() / 2 + c * (1 - y.cwiseProduct(x * w).array()).max(0).square().sum();
    };
    const double best = objective(LibLinear(data, c));
    const auto check = [&](std::span<const float> betas, std::span<const float> margins) {
      const Dense w = x.transpose() * ToDense({betas.data(), kItems, 1});
      EXPECT_NEAR(objective(w) / best, 1, 1e-4) << c;
      EXPECT_LT((x * w - ToDense({margins.data(), kItems, 1})).cwiseAbs().maxCoeff(), 2e-3);
    };
    const std::vector<float> costs(kItems, c);
    SvmSolution solution;
    SolveLinearSvm(LinearGram(data.x, Context()),
                   {{data.signs.begin(), data.signs.end()}, costs, 1e-3F}, Seeded(0), solution);
    check(solution.betas, solution.margins);
    const auto [betas, scores] = Streamed(data, Loss::kSquaredHinge, costs, 2);
    check(betas[0], scores[0]);
  }
}

TEST(StreamedSolver, ReachesTheLeastSquaresOptimumInBatchesOfAnySize) {
  const Overlapping data;
  std::vector<float> costs(kItems, 20);
  std::fill_n(costs.begin(), 10, 0);  // Held out, though they are in the preconditioner's sample.
  Dense x = Dense::Ones(kItems, kDimension + 1);
  x.leftCols(kDimension) = ToDense(data.x);
  const Dense weighted = 2 * x.transpose() * ToDense({costs.data(), kItems, 1}).asDiagonal();
  const Dense w = (weighted * x + Dense::Identity(kDimension + 1, kDimension + 1))
                      .llt()
                      .solve(weighted * Eigen::Map<const Dense>(data.signs.data(), kItems, 1));
  const auto [betas, scores] = Streamed(data, Loss::kSquared, costs, 2);
  EXPECT_LT((x * w - ToDense({scores.data(), kItems, 1})).cwiseAbs().maxCoeff(), 2e-3);
  EXPECT_EQ(Streamed(data, Loss::kSquared, costs, 1).first, betas);
}

TrainedClassifier Train(const SvmOptions& options, const Overlapping& data) {
  const Labelling labelling(data.labels, 2);
  const LocalStore vectors(data.x);
  return FinishClassifier(options, SvmMachines(options, vectors, {labelling, 0}, Context()),
                          vectors, labelling, Detail::kWitness, Context());
}

TEST(IntersectionSvm, DecidesAsLibSvmDoes) {
  Overlapping data;
  const Overlapping unseen(20, 3, 2);
  const auto kernel_row = [&](std::span<const float> vector, int serial) {
    std::vector<svm_node> row = {{0, static_cast<double>(serial)}};
    const Dense own = ToDense({vector.data(), 1, kDimension});
    for (int j = 0; j < kItems; ++j)
      row.push_back({j + 1, own.cwiseMin(ToDense(data.x.view().Rows(j, 1))).sum()});
    row.push_back({-1, 0});
    return row;
  };
  std::vector<std::vector<svm_node>> rows(kItems);
  std::vector<svm_node*> pointers(kItems);
  for (int i = 0; i < kItems; ++i) pointers[i] = (rows[i] = kernel_row(data.x[i], i + 1)).data();
  const svm_problem task{kItems, data.signs.data(), pointers.data()};
  svm_set_print_string_function([](const char*) {});

  for (const double c : {0.3, 10.0}) {
    svm_parameter settings = {};
    settings.kernel_type = PRECOMPUTED;
    settings.cache_size = 10;
    settings.eps = 1e-6;
    settings.C = c;
    svm_model* theirs = svm_train(&task, &settings);
    const SvmOptions options{
        .kernel = SvmOptions::Kernel::kIntersection, .c = c, .balanced = false, .tolerance = 1e-4F};
    const Classifier ours = Train(options, data).classifier;
    for (int i = 0; i < unseen.x.rows(); ++i) {
      double expected = 0;
      svm_predict_values(theirs, kernel_row(unseen.x[i], 0).data(), &expected);
      std::array<float, 2> scores = {};
      ours.Score(unseen.x[i], scores);
      EXPECT_NEAR(scores[0], expected, 2e-3);
      EXPECT_NEAR(scores[1], -expected, 2e-3);
    }
    svm_free_and_destroy_model(&theirs);
  }
}

double HeldOutAccuracy(const Classifier& classifier) {
  const Overlapping test(2000, 2, 9);
  double right = 0;
  std::array<float, 2> scores = {};
  for (int i = 0; i < 2000; ++i) {
    classifier.Score(test.x[i], scores);
    right += BestClass(scores) == test.labels[i] ? 1 : 0;
  }
  return right / 2000;
}

TEST(Classifier, TheEstimateAgreesWithHeldOutAccuracyAndWithChance) {
  Overlapping data(400, 2);
  const TrainedClassifier trained = Train({}, data);
  EXPECT_NEAR(trained.summary.estimate.value().value, HeldOutAccuracy(trained.classifier), 0.05);
  Seeded(1).Shuffle(data.labels);
  EXPECT_NEAR(Train({}, data).summary.estimate.value().value, 0.5, 0.07);
}

TEST(Classifier, TheCurveRisesAndTheWitnessRepeatsMistakesThatTheClassifierFits) {
  Overlapping data(64, 2);
  data.x = Uniform(64, 300, 1, 0, 0.1F);  // More dimensions than items, so that all can be fitted.
  for (int i = 0; i < 64; ++i) {
    for (float& value : data.x[i].subspan(30 * data.labels[i], 30)) value += 0.016F;
  }
  data.labels[5] = 0;
  const TrainedClassifier trained = Train({.c = 1000}, data);
  const std::vector<CurvePoint>& curve = trained.summary.curve;
  ASSERT_EQ(curve.size(), 4);
  EXPECT_EQ(curve[2].items, 31);
  EXPECT_GT(curve[3].estimate.value, curve[0].estimate.value + 0.1);
  ASSERT_EQ(std::ranges::count(trained.witnessed, 5, &Verdict::item), 1);
  std::array<float, 2> scores = {};
  trained.classifier.Score(data.x[5], scores);
  EXPECT_EQ(BestClass(scores), 0);
  trained.witness.value().Score(data.x[5], scores);
  EXPECT_EQ(BestClass(scores), 1);
}

TEST(HoldOut, PartsNoGroupSparesSpentItemsAndTestsRareClasses) {
  std::vector<int> labels(600);
  std::vector<int> groups(600);
  for (int i = 0; i < 600; ++i) {
    labels[i] = i < 570 ? 0 : 1;
    groups[i] = i / 3;
  }
  const HoldOut hold_out({}, {{labels, 2, groups}, 0, Iota(300)}, 8);
  EXPECT_THAT(hold_out.order, ::testing::UnorderedElementsAreArray(Iota(600)));
  const auto tested = std::span(hold_out.order).first(hold_out.tested);
  EXPECT_THAT(Labelling(labels, 2).ClassSizes(tested), ::testing::ElementsAre(4, 4));
  EXPECT_GE(std::ranges::min(tested), 300);
  EXPECT_GE(hold_out.trained, 600 - 3 * 8);
  for (const int item : std::span(hold_out.order).subspan(hold_out.tested, hold_out.trained))
    EXPECT_EQ(std::ranges::count(Select(groups, tested), groups[item]), 0);
}

TEST(StreamedMachines, AreAsAccurateAsThoseOnAGramMatrixAndEstimateIt) {
  const Overlapping data(2500, 2);
  const Labelling labelling(data.labels, 2);
  HoldOut hold_out({}, {labelling, 0}, 500);  // The items are in no order, so any will do.
  const LocalStore vectors(data.x, Precision::kBytes);
  const TrainedClassifier streamed = FinishClassifier(
      {},
      StreamedMachines({}, Loss::kSquaredHinge, vectors, {labelling, 0}, hold_out, 2, Context()),
      vectors, labelling, Detail::kCurve, Context());
  const double accuracy = HeldOutAccuracy(streamed.classifier);
  EXPECT_NEAR(accuracy,
              HeldOutAccuracy(Train({.c = streamed.summary.c, .folds = 2}, data).classifier),
              0.003);
  EXPECT_NEAR(streamed.summary.estimate.value().value, accuracy, 0.04);
  EXPECT_EQ(streamed.summary.folds, 1);
}

TEST(Classifier, BalancingFeedsTheSmallClass) {
  const Overlapping data(400, 20);
  const auto accuracy = [&](bool balanced) {
    return HeldOutAccuracy(Train({.c = 0.1, .balanced = balanced}, data).classifier);
  };
  EXPECT_GT(accuracy(true), accuracy(false) + 0.15);
}

TEST(Classifier, OneItemPerClassTrainsWithoutAnEstimate) {
  const Overlapping data(2, 2);
  const TrainedClassifier trained = Train({}, data);
  EXPECT_FALSE(trained.summary.estimate);
  EXPECT_EQ(trained.summary.c, 10);
}

TEST(Classifier, ProbabilitiesMatchHowOftenItIsRight) {
  const Classifier classifier = Train({}, Overlapping(600, 2)).classifier;
  const Overlapping test(2000, 2, 9);
  double confidence = 0;
  std::array<float, 2> scores = {};
  for (int i = 0; i < 2000; ++i) {
    classifier.Score(test.x[i], scores);
    confidence += std::ranges::max(classifier.Probabilities(scores)) / 2000;
  }
  EXPECT_NEAR(confidence, HeldOutAccuracy(classifier), 0.03);
}

}  // namespace
}  // namespace patchlex::test
