#include "coding/llc_exact.h"

#include <cmath>

#include "kernels/vector_ops.h"

namespace patchlex {

using kernels::Dot;

// Row i of each matrix belongs to descriptor i. s is scaled to a maximum of 1, and λ to match.
struct ExactLlcCoder::Block {
  struct Progress {
    float lambda;
    float squared_residual;
    float goal;
  };
  std::vector<Progress> progress;
  std::vector<int> unsolved;
  Matrix<float> x;  // Measured from the words' mean, as the words are.
  kernels::PaddedMatrix s, y, residual, direction;
  kernels::PaddedMatrix wide, narrow;  // The unsolved rows' intermediate products.
};

ExactLlcCoder::ExactLlcCoder(const Options& options, const Codebook& codebook)
    : Coder(codebook), options_(options), scorer_(words()) {
  const Matrix<float> mean = MeanRow(words());
  centred_words_.Reset(words().rows(), words().cols());
  for (int j = 0; j < words().rows(); ++j)
    kernels::Combine(1, words()[j], -1, mean[0], centred_words_[j]);
  packed_words_.Pack(centred_words_);
}

void ExactLlcCoder::Encode(const DescriptorView& descriptors, CodeSink& sink) const {
  constexpr int kMaxSteps = 1000;
  Block block;
  for (int first = 0; first < descriptors.values.rows(); first += kCodingBlock) {
    Start(descriptors.values.Rows(first, kCodingBlock), block);
    for (int step = 0; step < kMaxSteps && !block.unsolved.empty(); ++step) Step(block);
    for (int i = 0; i < block.y.rows(); ++i) {
      const std::span<float> z = block.y[i];
      kernels::MultiplyEntries(z, block.s[i], z);
      kernels::Scale(1 / kernels::Sum(z), z, z);
      sink.Add(first + i, {{}, z});
    }
  }
}

void ExactLlcCoder::Start(FloatView descriptors, Block& block) const {
  scorer_.Score(descriptors, block.x, block.s);
  block.progress.clear();
  for (int i = 0; i < descriptors.rows(); ++i) {
    const std::span<float> s = block.s[i];
    // Scores are ½·d² less ½‖x‖². Rounding may take the smallest d² just below 0.
    kernels::Affine(2, s, std::max(Dot(block.x[i], block.x[i]), -2 * kernels::Min(s)), s);
    kernels::SignedPower(0.5F, s);
    const float nearest = kernels::Min(s);
    kernels::Affine(1, s, -nearest, s);
    kernels::Exp(-1 / options_.delta, s);
    // Beyond the cap, λI swamps the rest of the system to within rounding.
    const double lambda = options_.locality * std::exp(2.0 * nearest / options_.delta);
    const double cap = 1e9 * (1 + Square<double>(nearest));
    const float squared_norm = Dot(s, s);
    block.progress.push_back({static_cast<float>(std::min(lambda, cap)), squared_norm,
                              Square(options_.tolerance) * squared_norm});
  }
  block.y.Reset(descriptors.rows(), words().rows());
  block.residual = block.direction = block.s;
  block.unsolved = Iota(descriptors.rows());
}

void ExactLlcCoder::Step(Block& block) const {
  auto& [progress, unsolved, x, s, y, residual, direction, wide, narrow] = block;
  const int count = Size(unsolved);
  wide.Resize(count, words().rows());
  narrow.Resize(count, words().cols());

  // narrow = A·(s ⊙ direction), and then wide = Bᵀ·narrow.
  for (int r = 0; r < count; ++r)
    kernels::MultiplyEntries(s[unsolved[r]], direction[unsolved[r]], wide[r]);
  kernels::Multiply(wide, centred_words_, narrow);
  for (int r = 0; r < count; ++r)
    kernels::AddScaled(-kernels::Sum(wide[r]), x[unsolved[r]], narrow[r]);
  kernels::Multiply(narrow, packed_words_, wide);

  int kept = 0;
  for (int r = 0; r < count; ++r) {
    const int i = unsolved[r];
    auto& [lambda, squared_residual, goal] = progress[i];
    const std::span<float> image = wide[r];  // The system's matrix times the direction.
    kernels::Affine(1, image, -Dot(x[i], narrow[r]), image);
    kernels::MultiplyEntries(image, s[i], image);
    kernels::AddScaled(lambda, direction[i], image);

    const float curvature = lambda * Dot(direction[i], direction[i]) + Dot(narrow[r], narrow[r]);
    kernels::AddScaled(squared_residual / curvature, direction[i], y[i]);
    kernels::AddScaled(-squared_residual / curvature, image, residual[i]);
    const float previous = std::exchange(squared_residual, Dot(residual[i], residual[i]));
    kernels::Combine(1, residual[i], squared_residual / previous, direction[i], direction[i]);
    if (squared_residual > goal) unsolved[kept++] = i;
  }
  unsolved.resize(kept);
}

}  // namespace patchlex
