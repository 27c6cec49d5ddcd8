#include "classifier/novelty.h"

#include <cmath>

#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

Matrix<float> ClassSums(const VectorStore& vectors, const Labelling& labelling,
                        std::span<const int> entries, const Context& context) {
  Matrix<float> members(labelling.classes, vectors.rows());
  for (int i = 0; i < vectors.rows(); ++i) members(labelling.labels[i], i) = 1;
  const Matrix<float> whole = vectors.Combine(members, context);
  Matrix<float> sums(labelling.classes, Size(entries));
  for (int c = 0; c < sums.rows(); ++c)
    std::ranges::copy(Select(whole[c], entries), sums[c].begin());
  return sums;
}

Matrix<float> CentresWithout(Matrix<float> sums, FloatView sketches, const Labelling& labelling,
                             std::span<const int> items) {
  for (const int item : items) kernels::AddScaled(-1, sketches[item], sums[labelling.labels[item]]);
  for (int c = 0; c < sums.rows(); ++c) kernels::NormalizeL2(sums[c]);
  return sums;
}

float Cosine(std::span<const float> sketch, std::span<const float> centre) {
  return kernels::Dot(sketch, centre) / std::sqrt(kernels::Dot(sketch, sketch) + 1e-30F);
}

// Standardises `values`, and returns the (a, b) of the a·x + b that did so. The least deviation
// keeps near-identical training items from making a stranger of everything else.
std::array<float, 2> Standardize(std::vector<float>& values, float least_deviation) {
  const auto count = static_cast<float>(values.size());
  const float mean = kernels::Sum(values) / count;
  kernels::Affine(1, values, -mean, values);
  const float factor =
      1 / std::max(std::sqrt(kernels::Dot(values, values) / count), least_deviation);
  kernels::Scale(factor, values, values);
  return {factor, -factor * mean};
}

}  // namespace

std::vector<int> SketchedEntries(int dimension) {
  const int stride = DivideUp(dimension, kMaxSketchedEntries);
  std::vector<int> entries(dimension / stride);
  // One from each stride, at a place that does not repeat with the words.
  for (int i = 0; i < Size(entries); ++i)
    entries[i] = i * stride + static_cast<int>((i * 0x9E3779B9U >> 16) % stride);
  return entries;
}

Tensors LearnNovelty(const VectorStore& vectors, const HeldOut& held_out,
                     const Labelling& labelling, std::span<const float> offsets,
                     const Context& context) {
  const std::vector<int> entries = SketchedEntries(vectors.cols());
  const Matrix<float> sums = ClassSums(vectors, labelling, entries, context);
  Tensors tensors;
  tensors["centres"] = CentresWithout(sums, {}, labelling, {});
  Matrix<float>& typical = tensors["typical"] = Matrix<float>(1, 3);
  const std::vector<int> tested = held_out.Tested();
  if (tested.empty()) return tensors;

  const Matrix<float> sketches = vectors.Columns(entries, std::ranges::max(tested) + 1, context);
  std::vector<float> tops;
  std::vector<float> cosines;
  std::vector<float> scores(labelling.classes);
  for (const Split& fold : held_out.folds) {
    const Matrix<float> centres = CentresWithout(sums, sketches, labelling, fold.test);
    for (const int item : fold.test) {
      kernels::Combine(1, held_out.scores[held_out.chosen][item], 1, offsets, scores);
      tops.push_back(std::ranges::max(scores));
      cosines.push_back(Cosine(sketches[item], centres[BestClass(scores)]));
    }
  }
  const auto top = Standardize(tops, 0.05F);
  const auto cosine = Standardize(cosines, 0.02F);
  kernels::AddScaled(1, cosines, tops);
  const float factor = -Standardize(tops, 1)[0];
  kernels::Scale(factor, {{top[0], cosine[0], top[1] + cosine[1]}}, typical[0]);
  return tensors;
}

NoveltyScorer::NoveltyScorer(const Tensors& tensors, int classes, int dimension)
    : entries_(SketchedEntries(dimension)),
      centres_(GetTensor(tensors, "centres", classes, Size(entries_))),
      typical_(GetTensor(tensors, "typical", 1, 3)) {}

float NoveltyScorer::operator()(std::span<const float> vector,
                                std::span<const float> scores) const {
  const int best = BestClass(scores);
  const float cosine = Cosine(Select(vector, entries_), centres_[best]);
  return kernels::Dot(typical_[0], {{scores[best], cosine, 1}});
}

}  // namespace patchlex
