#include "classifier/cross_validation.h"

#include <cmath>

#include "dataset/splits.h"

namespace patchlex {
namespace {

// Predictions settle long before the objective does.
constexpr float kValidationTolerance = 0.01F;

// For vectors of unit length, with 10 in the middle. Rising, so that each solve starts the next.
std::vector<double> CandidateCosts(const SvmSolver& solver) {
  const float length = solver.MeanSquaredLength();
  const double scale = std::isnormal(length) ? std::pow(10.0, -std::round(std::log10(length))) : 1;
  return {0.1 * scale, scale, 10 * scale, 100 * scale, 1000 * scale};
}

std::vector<int> ClassSizes(const ClassifierTraining& training, std::span<const int> items) {
  std::vector<int> sizes(training.classes);
  for (const int item : items) ++sizes[training.labels[item]];
  return sizes;
}

// gains(f, k) is what fold f adds to the balanced accuracy under cost k.
Matrix<double> FoldGains(const ClassifierTraining& training, const std::vector<Split>& folds,
                         const std::vector<Matrix<float>>& scores) {
  const std::vector<int> sizes = ClassSizes(training, Iota(Size(training.labels)));
  const auto tested =
      static_cast<double>(std::ranges::count_if(sizes, [](int n) { return n > 1; }));
  Matrix<double> gains(Size(folds), Size(scores));
  for (int f = 0; f < gains.rows(); ++f) {
    for (int k = 0; k < gains.cols(); ++k) {
      for (const int item : folds[f].test) {
        const int label = training.labels[item];
        if (BestClass(scores[k][item]) == label) gains(f, k) += 1 / (tested * sizes[label]);
      }
    }
  }
  return gains;
}

// Ties go to the cost nearest the middle of the range.
int BestCost(const Matrix<double>& gains, int fold_left_out) {
  return std::ranges::max(Iota(gains.cols()), {}, [&](int k) {
    double sum = -1e-9 * std::abs(k - gains.cols() / 2);
    for (int f = 0; f < gains.rows(); ++f) sum += f == fold_left_out ? 0 : gains(f, k);
    return sum;
  });
}

}  // namespace

SvmTask OneAgainstRest(const SvmOptions& options, const ClassifierTraining& training,
                       std::span<const int> items, int label, double c) {
  SvmTask task{{}, std::vector<float>(training.labels.size()), options.tolerance};
  for (const int own : training.labels) task.signs.push_back(own == label ? 1 : -1);
  const std::vector<int> sizes = ClassSizes(training, items);
  const double mean_size = static_cast<double>(items.size()) / training.classes;
  for (const int item : items) {
    task.costs[item] =
        static_cast<float>(options.balanced ? c * mean_size / sizes[training.labels[item]] : c);
  }
  return task;
}

Validation CrossValidate(const SvmSolver& solver, const SvmOptions& options,
                         const ClassifierTraining& training, const Context& context) {
  const std::vector<double> costs = options.c > 0 ? std::vector{options.c} : CandidateCosts(solver);
  const std::vector<Split> folds = StratifiedFolds(training.labels, training.classes, options.folds,
                                                   Random(training.seed, Stream::kFolds));

  std::vector scores(costs.size(), Matrix<float>(Size(training.labels), training.classes));
  context.ForEach("Cross-validating", Size(folds) * training.classes, [&](int job, int /*worker*/) {
    const Split& fold = folds[job / training.classes];
    const int label = job % training.classes;
    SvmSolution solution;
    for (int k = 0; k < Size(costs); ++k) {
      SvmTask task = OneAgainstRest(options, training, fold.train, label, costs[k]);
      task.tolerance = std::max(task.tolerance, kValidationTolerance);
      solver.Solve(task, Random(training.seed, Stream::kSvm, job), solution);
      for (const int item : fold.test) scores[k](item, label) = solution.margins[item];
    }
  });

  const Matrix<double> gains = FoldGains(training, folds, scores);
  Validation validation{.c = costs[BestCost(gains, -1)], .estimate = {}, .folds = Size(folds)};
  for (int f = 0; f < Size(folds); ++f) {
    validation.estimate =
        std::min(validation.estimate.value_or(0) + gains(f, BestCost(gains, f)), 1.0);
  }
  return validation;
}

}  // namespace patchlex
