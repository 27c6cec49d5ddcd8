#include "classifier/svm.h"

#include <libsvm/svm.h>
#include <linear.h>

#include "classifier/classifier.h"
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

  SvmSolution Solve(const SvmSolver& solver, float c) const {
    SvmSolution solution;
    solver.Solve(
        {{signs.begin(), signs.end()}, std::vector<float>(kItems, c), SvmOptions().tolerance},
        Seeded(0), solution);
    return solution;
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

TEST(LinearSvm, ReachesLibLinearsObjective) {
  Overlapping data;
  Dense x = Dense::Ones(kItems, kDimension + 1);
  x.leftCols(kDimension) = ToDense(data.x);
  const Dense y = Eigen::Map<Dense>(data.signs.data(), kItems, 1);
  for (const float c : {0.1F, 10.0F, 100.0F}) {
    const auto objective = [&](const Dense& w) {
      return w.squaredNorm() / 2 + c * (1 - y.cwiseProduct(x * w).array()).max(0).square().sum();
    };
    for (const LinearForm form : {LinearForm::kGram, LinearForm::kVectors}) {
      const SvmSolution solution = data.Solve(*MakeLinearSolver(data.x, form, Context()), c);
      const Dense w = x.transpose() * ToDense({solution.betas.data(), kItems, 1});
      EXPECT_NEAR(objective(w) / objective(LibLinear(data, c)), 1, 1e-4) << c;
      EXPECT_LT((x * w - ToDense({solution.margins.data(), kItems, 1})).cwiseAbs().maxCoeff(),
                1e-3);
    }
  }
}

TrainedClassifier Train(const SvmOptions& options, const Overlapping& data, bool validates) {
  const Labelling labelling(data.labels, 2);
  return FinishClassifier(options, TrainSvms(options, data.x, {labelling, 0, validates}, Context()),
                          data.x.cols(), labelling);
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
    const Classifier ours = Train(options, data, false).classifier;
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
  const TrainedClassifier trained = Train({}, data, true);
  EXPECT_NEAR(trained.estimate.value().value, HeldOutAccuracy(trained.classifier), 0.05);
  Seeded(1).Shuffle(data.labels);
  EXPECT_NEAR(Train({}, data, true).estimate.value().value, 0.5, 0.07);
}

TEST(Classifier, BalancingFeedsTheSmallClass) {
  const Overlapping data(400, 20);
  const auto accuracy = [&](bool balanced) {
    return HeldOutAccuracy(Train({.c = 0.1, .balanced = balanced}, data, false).classifier);
  };
  EXPECT_GT(accuracy(true), accuracy(false) + 0.15);
}

TEST(Classifier, OneItemPerClassTrainsWithoutAnEstimate) {
  const Overlapping data(2, 2);
  const TrainedClassifier trained = Train({}, data, true);
  EXPECT_FALSE(trained.estimate);
  EXPECT_EQ(trained.c, 10);
}

TEST(Classifier, ProbabilitiesMatchHowOftenItIsRight) {
  const Classifier classifier = Train({}, Overlapping(600, 2), true).classifier;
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
