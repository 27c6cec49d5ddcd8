#include "codebook/intersection_words.h"

#include "coding/stored_codes.h"
#include "linalg/box_qp.h"
#include "linalg/gram.h"

namespace patchlex {
namespace {

constexpr std::string_view kIntersectionStage = "Learning intersection words";
constexpr int kLevels = IntersectionCoder::kLevels;
constexpr int kMaxSvmMembers = 4096;  // Their kernel matrix takes 64 MiB.

Matrix<float> LevelRange(FloatView sample) {
  Matrix<float> range(1, 2, sample(0, 0));
  for (int i = 0; i < sample.rows(); ++i) {
    const auto [low, high] = std::ranges::minmax(sample[i]);
    range(0, 0) = std::min(range(0, 0), low);
    range(0, 1) = std::max(range(0, 1), high);
  }
  return range;
}

Matrix<float> ToLevels(Matrix<float> descriptors, FloatView range) {
  for (float& value : descriptors.values())
    value = static_cast<float>(IntersectionCoder::Level(value, range));
  return descriptors;
}

// With tail(l) the weight of the members at level l or above, Σ α·min(l, level) is the sum of the
// tails up to l, and ‖m‖² is the sum of all their squares.
void WriteWord(int word, FloatView levels, std::span<const float> alphas, Tensors& tensors) {
  Matrix<double> tails(levels.cols(), kLevels);
  for (int i = 0; i < levels.rows(); ++i) {
    for (int t = 0; t < levels.cols(); ++t) tails(t, static_cast<int>(levels(i, t))) += alphas[i];
  }
  Matrix<float>& table = tensors.at("table");
  double squared_norm = 0;
  for (int t = 0; t < levels.cols(); ++t) {
    for (int l = kLevels - 1; l > 1; --l) tails(t, l - 1) += tails(t, l);
    double sum = 0;
    for (int l = 1; l < kLevels; ++l) {
      table(t * kLevels + l, word) = static_cast<float>(sum += tails(t, l));
      squared_norm += Square(tails(t, l));
    }
  }
  tensors.at("half_norms")(0, word) = static_cast<float>(squared_norm / 2);
}

// A word that has no members stays as it was.
void FitWords(FloatView sample, std::span<const int> nearest, float nu, const Context& context,
              Codebook& codebook) {
  const auto clusters = GroupMembers(nearest, codebook.words().rows());
  context.ForEach(kIntersectionStage, Size(clusters), [&](int word, int /*worker*/) {
    if (clusters[word].empty()) return;
    const Matrix<float> levels =
        ToLevels(SelectRows(sample, clusters[word]), codebook.tensors.at("level_range"));
    const FloatView members = nu < 1 ? SpreadRows(levels, kMaxSvmMembers) : levels;
    WriteWord(word, members, OneClassWeights(members, nu), codebook.tensors);
  });
}

}  // namespace

std::vector<float> OneClassWeights(FloatView members, float nu) {
  const int n = members.rows();
  std::vector<float> alphas(n, 1 / static_cast<float>(n));
  if (nu == 1) return alphas;
  const kernels::PaddedMatrix kernel = IntersectionGram(members, Context(1));
  const BoxQp problem{.kernel = kernel,
                      .linear = std::vector<float>(n),
                      .lower = std::vector<float>(n),
                      .upper = std::vector<float>(n, alphas[0] / nu)};
  float scale = 0;
  for (int i = 0; i < n; ++i) scale = std::max(scale, kernel(i, i));
  SolveBoxQp(problem, 1e-5F * scale, alphas);
  return alphas;
}

void LearnIntersectionWords(const IntersectionCoder::Options& options, const Learning& learning,
                            Codebook& codebook) {
  const FloatView sample = learning.sample;
  const FloatView words = codebook.words();
  const FloatView range = codebook.tensors["level_range"] = LevelRange(sample);
  codebook.tensors["table"] = Matrix<float>(words.cols() * kLevels, words.rows());
  codebook.tensors["half_norms"] = Matrix<float>(1, words.rows());
  const Matrix<float> word_levels = ToLevels(Matrix<float>(words), range);
  for (int j = 0; j < words.rows(); ++j)
    WriteWord(j, word_levels.view().Rows(j, 1), {{1}}, codebook.tensors);
  if (learning.keeps_words) return;

  std::vector<int> nearest(sample.rows());
  for (int iteration = 0; iteration <= options.kernel_iterations; ++iteration) {
    const Context round =
        learning.context.Within({kIntersectionStage, iteration, options.kernel_iterations + 1});
    std::ranges::transform(EncodeAll(IntersectionCoder(options, codebook), {sample}, round),
                           nearest.begin(), [](const StoredCode& code) { return code.words[0]; });
    FitWords(sample, nearest, iteration < options.kernel_iterations ? 1 : options.nu, round,
             codebook);
  }
  learning.context.Report({kIntersectionStage, 1, 1});
}

}  // namespace patchlex
