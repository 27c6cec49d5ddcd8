#include "classifier/classifier.h"

#include "classifier/cross_validation.h"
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

Classifier::Classifier(const SvmOptions& options, int classes, int dimension, Tensors tensors)
    : tensors_(std::move(tensors)), is_linear_(options.kernel == SvmOptions::Kernel::kLinear) {
  GetTensor(tensors_, "biases", 1, classes);
  GetTensor(
      tensors_, "weights", classes,
      is_linear_ ? dimension : GetTensor(tensors_, "support_vectors", kAnySize, dimension).rows());
}

void Classifier::Score(std::span<const float> vector, std::span<float> scores) const {
  std::vector<float> similarities;
  if (!is_linear_) {
    const Matrix<float>& support = tensors_.at("support_vectors");
    similarities.resize(support.rows());
    for (int i = 0; i < support.rows(); ++i)
      similarities[i] = kernels::Intersection(vector, support[i]);
    vector = similarities;
  }
  const Matrix<float>& weights = tensors_.at("weights");
  const Matrix<float>& biases = tensors_.at("biases");
  for (int c = 0; c < weights.rows(); ++c)
    scores[c] = kernels::Dot(weights[c], vector) + biases(0, c);
}

TrainedClassifier TrainClassifier(const SvmOptions& options, const ClassifierTraining& training,
                                  const Context& context) {
  const FloatView vectors = training.vectors;
  const bool is_linear = options.kernel == SvmOptions::Kernel::kLinear;
  const std::unique_ptr<SvmSolver> solver =
      is_linear
          ? MakeLinearSolver(vectors, ChooseLinearForm(vectors.rows(), vectors.cols()), context)
          : MakeIntersectionSolver(vectors, context);
  if (solver->MeanSquaredLength() == 0) {
    Fail<DataError>(
        "every training vector is zero: the coder's sparsity weight (coder.lambda2 or "
        "coder.sparsity) "
        "is too high for these descriptors, or pooling.level_weights are all 0");
  }
  Validation validation{.c = options.c, .estimate = {}, .folds = 0};
  if (options.c == 0 || training.wants_estimate)
    validation = CrossValidate(*solver, options, training, context);

  Matrix<float> betas(training.classes, vectors.rows());
  Tensors tensors{{"biases", Matrix<float>(1, training.classes)}};
  const std::vector<int> everything = Iota(vectors.rows());
  context.ForEach(kStage, training.classes, [&](int label, int /*worker*/) {
    SvmSolution solution;
    solver->Solve(OneAgainstRest(options, training, everything, label, validation.c),
                  Random(training.seed, Stream::kSvm, label), solution);
    std::ranges::copy(solution.betas, betas[label].begin());
    tensors.at("biases")(0, label) = solution.bias;
  });
  if (is_linear) {
    tensors["weights"] =
        LinearWeights(betas, vectors, context.Within({kStage, training.classes, training.classes}));
  } else {
    KeepSupportVectors(betas, vectors, tensors);
  }
  return {Classifier(options, training.classes, vectors.cols(), std::move(tensors)), validation.c,
          validation.estimate, validation.folds};
}

}  // namespace patchlex
