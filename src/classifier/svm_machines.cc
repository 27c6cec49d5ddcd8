#include "classifier/svm_machines.h"

#include "classifier/svm.h"
#include "core/fail.h"
#include "kernels/vector_ops.h"
#include "linalg/gram.h"

namespace patchlex {
namespace {

SvmSolver SolverOf(const SvmOptions& options) {
  return options.is_linear() ? SolveLinearSvm : SolveKernelSvm;
}

SvmTask OneAgainstRest(const SvmOptions& options, const ClassifierTraining& training,
                       std::span<const int> items, int label, double c) {
  SvmTask task{{}, training.Costs(options, c, items), options.tolerance};
  for (const int own : training.labelling.labels) task.signs.push_back(own == label ? 1 : -1);
  return task;
}

kernels::PaddedMatrix GramOf(const SvmOptions& options, const VectorStore& vectors,
                             const Context& context) {
  if (options.is_linear()) return vectors.Gram(vectors.rows(), context);
  const Matrix<float> all = vectors.Columns(Iota(vectors.cols()), vectors.rows(), context);
  if (kernels::Min(all.values()) < 0) {
    Fail<OptionError>(
        "svm.kernel=intersection needs vectors without negative values, which this "
        "coder and pooling do not give: use svm.kernel=linear");
  }
  return IntersectionGram(all, context);
}

HeldOut CrossValidate(const SvmOptions& options, FloatView gram, const ClassifierTraining& training,
                      std::span<const double> costs, const Context& context) {
  const int classes = training.labelling.classes;
  HeldOut held_out;
  held_out.folds = training.Folds(options);
  held_out.scores.assign(costs.size(), Matrix<float>(gram.rows(), classes));
  context.ForEach("Cross-validating", Size(held_out.folds) * classes, [&](int job, int /*worker*/) {
    const Split& fold = held_out.folds[job / classes];
    const int label = job % classes;
    SvmSolution solution;
    for (int k = 0; k < Size(costs); ++k) {
      SolverOf(options)(gram, OneAgainstRest(options, training, fold.train, label, costs[k]),
                        Random(training.seed, Stream::kSvm, job), solution);
      for (const int item : fold.test) held_out.scores[k](item, label) = solution.margins[item];
    }
  });
  held_out.Choose(training.labelling, Size(costs) / 2);
  return held_out;
}

}  // namespace

Fit FitSvms(const SvmOptions& options, FloatView gram, const ClassifierTraining& training,
            const Split& split, double c, const Context& context) {
  const int classes = training.labelling.classes;
  Fit fit{Matrix<float>(classes, gram.rows()), std::vector<float>(classes),
          Matrix<float>(Size(split.test), classes)};
  context.ForEach(kTrainingStage, classes, [&](int label, int /*worker*/) {
    SvmSolution solution;
    SolverOf(options)(gram, OneAgainstRest(options, training, split.train, label, c),
                      Random(training.seed, Stream::kSvm, label), solution);
    std::ranges::copy(solution.betas, fit.betas[label].begin());
    fit.biases[label] = solution.bias;
    for (int i = 0; i < Size(split.test); ++i)
      fit.scores(i, label) = solution.margins[split.test[i]];
  });
  return fit;
}

Machines SvmMachines(const SvmOptions& options, const VectorStore& vectors,
                     const ClassifierTraining& training, const Context& context) {
  const auto gram = std::make_shared<kernels::PaddedMatrix>(GramOf(options, vectors, context));
  const std::vector<double> costs = CandidateCosts(options, *gram);
  HeldOut held_out = CrossValidate(options.ForValidation(), *gram, training, costs, context);
  const double c = costs[held_out.chosen];
  const auto fit = [=, chosen = held_out.chosen_without](const Split& split, int fold,
                                                         const Context& inner) {
    return fold == kNoFold ? FitSvms(options, *gram, training, split, c, inner)
                           : FitSvms(options.ForValidation(), *gram, training, split,
                                     costs[chosen[fold]], inner);
  };
  return {c, std::move(held_out), fit, training.RandomOrder()};
}

}  // namespace patchlex
