#include "classifier/cross_validation.h"

#include <cmath>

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

// gains(f, k) is in proportion to what fold f adds to the balanced accuracy under cost k.
Matrix<double> FoldGains(const Labelling& labelling, const std::vector<Split>& folds,
                         const std::vector<Matrix<float>>& scores) {
  const std::vector<int> sizes = labelling.ClassSizes();
  Matrix<double> gains(Size(folds), Size(scores));
  for (int f = 0; f < gains.rows(); ++f) {
    for (int k = 0; k < gains.cols(); ++k) {
      for (const int item : folds[f].test) {
        const int label = labelling.labels[item];
        if (BestClass(scores[k][item]) == label) gains(f, k) += 1.0 / sizes[label];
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
  SvmTask task{{}, training.Costs(options, c, items), options.tolerance};
  for (const int own : training.labelling.labels) task.signs.push_back(own == label ? 1 : -1);
  return task;
}

std::pair<double, HeldOut> CrossValidate(const SvmSolver& solver, const SvmOptions& options,
                                         const ClassifierTraining& training,
                                         const Context& context) {
  const std::vector<double> costs = options.c > 0 ? std::vector{options.c} : CandidateCosts(solver);
  const int classes = training.labelling.classes;
  HeldOut held_out;
  held_out.folds = training.Folds(options);
  held_out.scores.assign(costs.size(), Matrix<float>(Size(training.labelling.labels), classes));
  context.ForEach("Cross-validating", Size(held_out.folds) * classes, [&](int job, int /*worker*/) {
    const Split& fold = held_out.folds[job / classes];
    const int label = job % classes;
    SvmSolution solution;
    for (int k = 0; k < Size(costs); ++k) {
      SvmTask task = OneAgainstRest(options, training, fold.train, label, costs[k]);
      task.tolerance = std::max(task.tolerance, kValidationTolerance);
      solver.Solve(task, Random(training.seed, Stream::kSvm, job), solution);
      for (const int item : fold.test) held_out.scores[k](item, label) = solution.margins[item];
    }
  });

  const Matrix<double> gains = FoldGains(training.labelling, held_out.folds, held_out.scores);
  held_out.chosen = BestCost(gains, -1);
  for (int f = 0; f < gains.rows(); ++f) held_out.chosen_without.push_back(BestCost(gains, f));
  return {costs[held_out.chosen], std::move(held_out)};
}

}  // namespace patchlex
