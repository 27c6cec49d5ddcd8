#include "classifier/classifier.h"

#include "kernels/vector_ops.h"

namespace patchlex {

Classifier::Classifier(const SvmOptions& options, int classes, int dimension, Tensors tensors)
    : tensors_(std::move(tensors)),
      is_linear_(options.kernel == SvmOptions::Kernel::kLinear),
      novelty_(tensors_, classes, dimension) {
  if (GetTensor(tensors_, "sharpness", 1, 1)(0, 0) <= 0)
    Fail<DataError>("its sharpness is not positive");
  GetTensor(tensors_, "biases", 1, classes);
  GetTensor(
      tensors_, "weights", classes,
      is_linear_ ? dimension : GetTensor(tensors_, "support_vectors", kAnySize, dimension).rows());
}

float Classifier::Score(std::span<const float> vector, std::span<float> scores) const {
  std::vector<float> similarities;
  if (!is_linear_) {
    const Matrix<float>& support = tensors_.at("support_vectors");
    similarities.resize(support.rows());
    for (int i = 0; i < support.rows(); ++i)
      similarities[i] = kernels::Intersection(vector, support[i]);
  }
  const Matrix<float>& weights = tensors_.at("weights");
  const Matrix<float>& biases = tensors_.at("biases");
  for (int c = 0; c < weights.rows(); ++c)
    scores[c] = kernels::Dot(weights[c], is_linear_ ? vector : similarities) + biases(0, c);
  return novelty_(vector, scores);
}

std::vector<float> Classifier::Probabilities(std::span<const float> scores) const {
  std::vector<float> probabilities(scores.size());
  ToProbabilities(tensors_.at("sharpness")(0, 0), scores, probabilities);
  return probabilities;
}

TrainedClassifier FinishClassifier(const SvmOptions& options, Machines machines, int dimension,
                                   const Labelling& labelling) {
  Tensors tensors = std::move(machines.tensors);
  const HeldOut& held_out = machines.held_out;
  const Calibration calibration = Calibrate(held_out, labelling, options.balanced);
  kernels::AddScaled(1, calibration.offsets, tensors.at("biases")[0]);
  tensors["sharpness"] = Matrix<float>(1, 1, calibration.sharpness);
  LearnNovelty(machines.sketches, held_out, labelling, calibration.offsets, tensors);
  CheckFinite(tensors);
  return {Classifier(options, labelling.classes, dimension, std::move(tensors)), machines.c,
          EstimateAccuracy(held_out, labelling, options.balanced), Size(held_out.folds)};
}

}  // namespace patchlex
