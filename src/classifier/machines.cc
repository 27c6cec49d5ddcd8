#include "classifier/machines.h"

#include "classifier/cross_validation.h"
#include "classifier/novelty.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

constexpr std::string_view kStage = "Training the classifier";

// w = Σ βᵢ·xᵢ, a slice of dimensions at a time so that the vectors are read once.
Matrix<float> LinearWeights(FloatView betas, FloatView vectors, const Context& context) {
  constexpr int kSlice = 256;
  Matrix<float> weights(betas.rows(), vectors.cols());
  context.ForEachRange(kStage, vectors.cols(), kSlice, [&](int first, int size) {
    for (int i = 0; i < vectors.rows(); ++i) {
      for (int c = 0; c < betas.rows(); ++c) {
        if (betas(c, i) == 0) continue;
        kernels::AddScaled(betas(c, i), vectors[i].subspan(first, size),
                           weights[c].subspan(first, size));
      }
    }
  });
  return weights;
}

void KeepSupportVectors(FloatView betas, FloatView vectors, Tensors& tensors) {
  Matrix<float> by_item(betas.cols(), betas.rows());
  Transpose(betas, by_item);
  std::vector<int> support = Iota(vectors.rows());
  std::erase_if(support, [&](int i) { return i > 0 && kernels::AbsSum(by_item[i]) == 0; });
  tensors["support_vectors"] = SelectRows(vectors, support);
  Transpose(SelectRows(by_item, support),
            tensors["weights"] = Matrix<float>(betas.rows(), Size(support)));
}

}  // namespace

// A machine favours the classes that have more items, and in a tiny set one item outweighs all the
// evidence. So there every fold takes one from every class, which keeps their proportions.
std::vector<Split> ClassifierTraining::Folds(const SvmOptions& options) const {
  int most = 2;
  for (const std::vector<int>& members : GroupMembers(labelling.labels, labelling.classes))
    most = std::max(most, Size(labelling.GroupsAmong(members)));
  return StratifiedFolds(labelling, most < 2 * options.folds ? most : options.folds,
                         Random(seed, Stream::kFolds));
}

std::vector<float> ClassifierTraining::Costs(const SvmOptions& options, double c,
                                             std::span<const int> items) const {
  const std::vector<int> sizes = labelling.ClassSizes(items);
  const double mean_size = static_cast<double>(items.size()) / labelling.classes;
  std::vector<float> costs(labelling.labels.size());
  for (const int item : items)
    costs[item] =
        static_cast<float>(options.balanced ? c * mean_size / sizes[labelling.labels[item]] : c);
  return costs;
}

Machines TrainSvms(const SvmOptions& options, FloatView vectors, const ClassifierTraining& training,
                   const Context& context) {
  const int classes = training.labelling.classes;
  const bool is_linear = options.kernel == SvmOptions::Kernel::kLinear;
  const std::unique_ptr<SvmSolver> solver =
      is_linear
          ? MakeLinearSolver(vectors, ChooseLinearForm(vectors.rows(), vectors.cols()), context)
          : MakeIntersectionSolver(vectors, context);
  if (solver->MeanSquaredLength() == 0) {
    Fail<DataError>(
        "every training vector is zero: the coder's sparsity weight (coder.lambda2 or "
        "coder.sparsity) is too high for these descriptors, or pooling.level_weights are all 0");
  }
  Machines machines;
  machines.c = options.c;
  if (options.c == 0 || training.validates)
    std::tie(machines.c, machines.held_out) = CrossValidate(*solver, options, training, context);

  Matrix<float> betas(classes, vectors.rows());
  Matrix<float>& biases = machines.tensors["biases"] = Matrix<float>(1, classes);
  const std::vector<int> everything = Iota(vectors.rows());
  context.ForEach(kStage, classes, [&](int label, int /*worker*/) {
    SvmSolution solution;
    solver->Solve(OneAgainstRest(options, training, everything, label, machines.c),
                  Random(training.seed, Stream::kSvm, label), solution);
    std::ranges::copy(solution.betas, betas[label].begin());
    biases(0, label) = solution.bias;
  });
  if (is_linear) {
    machines.tensors["weights"] =
        LinearWeights(betas, vectors, context.Within({kStage, classes, classes}));
  } else {
    KeepSupportVectors(betas, vectors, machines.tensors);
  }

  const std::vector<int> entries = SketchedEntries(vectors.cols());
  machines.sketches.Resize(vectors.rows(), Size(entries));
  for (const int item : everything)
    std::ranges::copy(Select(vectors[item], entries), machines.sketches[item].begin());
  return machines;
}

}  // namespace patchlex
