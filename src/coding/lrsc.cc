#include "coding/lrsc.h"

#include "coding/regions.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

// The s that minimises ‖x − s·Dz‖, for column `i` of z.
float BestScale(std::span<const float> x, FloatView d, FloatView z, int i) {
  std::vector<float> rebuilt(x.size());
  for (int j = 0; j < z.rows(); ++j) {
    if (z(j, i) != 0) kernels::AddScaled(z(j, i), d[j], rebuilt);
  }
  const float squared_length = kernels::Dot(rebuilt, rebuilt);
  return squared_length > 0 ? kernels::Dot(x, rebuilt) / squared_length : 1;
}

}  // namespace

void LrscCoder::Calibrate(FloatView sample, Codebook& codebook) {
  codebook.tensors["mean"] = MeanRow(sample);
}

LrscCoder::LrscCoder(const Options& options, const Codebook& codebook)
    : Coder(codebook, {.pools_magnitudes = true, .is_joint = true, .uses_regions = true}),
      options_(options),
      mean_(GetTensor(codebook.tensors, "mean", 1, words().cols())),
      scaled_words_(ScaledWords()),
      search_(scaled_words_, codebook.search) {
  AtMostWords("neighbors", options.neighbors);
}

Matrix<float> LrscCoder::ScaledWords() const {
  Matrix<float> scaled(words());
  if (options_.scaling == Scaling::kCentered) Center(scaled);
  for (int j = 0; options_.scaling == Scaling::kUnitWords && j < scaled.rows(); ++j) {
    kernels::NormalizeL2(scaled[j]);
  }
  return scaled;
}

void LrscCoder::Center(MatrixView<float> vectors) const {
  for (int i = 0; i < vectors.rows(); ++i) {
    kernels::AddScaled(-1, mean_[0], vectors[i]);
    kernels::NormalizeL2(vectors[i]);
  }
}

void LrscCoder::Encode(const DescriptorView& descriptors, CodeSink& sink) const {
  thread_local LowRankSolver solver;
  Neighbors near;
  std::vector<int> dictionary;
  std::vector<int> code_words;
  std::vector<float> code_weights;
  for (const auto& [number, members] : FindRegions(descriptors)) {
    Matrix<float> x = SelectRows(descriptors.values, members);
    if (options_.scaling == Scaling::kCentered) Center(x);
    search_.Find(x, options_.neighbors, near);
    dictionary.assign(near.words.values().begin(), near.words.values().end());
    std::ranges::sort(dictionary);
    dictionary.erase(std::unique(dictionary.begin(), dictionary.end()), dictionary.end());
    const Matrix<float> d = SelectRows(scaled_words_, dictionary);

    SolveSummary summary = solver.Solve(options_.solver, x, d);
    if (auto* summaries = sink.summaries()) {
      summary.region = number;
      solver.Assess(options_.solver, x, d, summary);
      summaries->push_back(summary);
    }

    const FloatView z = solver.codes();
    code_words.resize(z.rows());
    code_weights.resize(z.rows());
    for (int i = 0; i < z.cols(); ++i) {
      const float scale = options_.rescale ? BestScale(x[i], d, z, i) : 1;
      std::size_t used = 0;
      for (int j = 0; j < z.rows(); ++j) {
        code_words[used] = dictionary[j];
        code_weights[used] = scale * z(j, i);
        used += z(j, i) != 0 ? 1 : 0;
      }
      sink.Add(members[i], {{code_words.data(), used}, {code_weights.data(), used}});
    }
  }
}

}  // namespace patchlex
