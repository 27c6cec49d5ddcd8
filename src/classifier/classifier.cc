#include "classifier/classifier.h"

#include <set>

#include "kernels/vector_ops.h"

namespace patchlex {

Classifier::Classifier(const SvmOptions& options, int classes, int dimension, Tensors tensors)
    : tensors_(std::move(tensors)),
      is_linear_(options.is_linear()),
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

std::vector<float> Classifier::Terms(int label, int offset, std::span<const float> entries) const {
  const std::span<const float> weights = tensors_.at("weights")[label];
  std::vector<float> terms(entries.size());
  if (is_linear_) kernels::MultiplyEntries(entries, weights.subspan(offset, entries.size()), terms);
  for (int i = 0; !is_linear_ && i < Size(weights); ++i) {
    const std::span<const float> support = tensors_.at("support_vectors")[i].subspan(offset);
    for (int j = 0; j < Size(terms); ++j) terms[j] += weights[i] * std::min(entries[j], support[j]);
  }
  return terms;
}

std::vector<float> Classifier::Probabilities(std::span<const float> scores) const {
  std::vector<float> probabilities(scores.size());
  ToProbabilities(tensors_.at("sharpness")(0, 0), scores, probabilities);
  return probabilities;
}

Score ScoreOf(std::span<const Verdict> verdicts, const std::vector<std::string>& classes,
              std::span<const int> groups) {
  Score score{classes, Matrix<int>(Size(classes), Size(classes))};
  std::vector<int> labels;
  std::vector<int> own_groups;
  for (const Verdict& verdict : verdicts) {
    ++score.confusion(labels.emplace_back(verdict.label), verdict.predicted);
    if (!groups.empty()) own_groups.push_back(groups[verdict.item]);
  }
  if (!groups.empty()) score.groups = Labelling(labels, Size(classes), own_groups).GroupCounts();
  return score;
}

std::vector<Verdict> WorstMistakes(std::vector<Verdict> verdicts, int count) {
  std::erase_if(verdicts, std::mem_fn(&Verdict::is_right));
  std::ranges::stable_sort(verdicts, std::greater(), &Verdict::confidence);
  std::set<int> seen;
  std::vector<Verdict> worst;
  for (const Verdict& verdict : verdicts) {
    if (Size(worst) < count && seen.insert(verdict.item).second) worst.push_back(verdict);
  }
  return worst;
}

}  // namespace patchlex
