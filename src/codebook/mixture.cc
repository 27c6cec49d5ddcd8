#include "codebook/mixture.h"

#include <cmath>

#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

constexpr std::string_view kMixtureStage = "Learning the mixture";
constexpr int kParts = 64;  // Summed apart and then in order, whatever the number of threads.

// The statistics that EM needs are the sample's own Fisher sums, and the sums of the posteriors.
class Statistics final : public CodeSink {
 public:
  Statistics(const FisherCoder& coder, FloatView descriptors)
      : coder_(coder),
        descriptors_(descriptors),
        sums_(coder.words().rows(), coder.traits().block_size),
        masses_(coder.words().rows()) {}

  void Add(int descriptor, const Code& code) override {
    coder_.Accumulate(descriptors_[descriptor], code, sums_.values());
    coder_.Coder::Accumulate({}, code, masses_);
  }

  void Merge(const Statistics& other) {
    kernels::AddScaled(1, other.sums_.values(), sums_.values());
    kernels::AddScaled(1, other.masses_, masses_);
  }

  // With u = (x − μ)/σ under the posteriors: μ ← μ + σ·E[u], and σ² ← σ²·Var[u].
  void Maximize(float floor, bool keeps_means, Tensors& tensors) const {
    Matrix<float>& means = tensors.at("words");
    Matrix<float>& variances = tensors.at("variances");
    Matrix<float>& priors = tensors.at("priors");
    for (int j = 0; j < means.rows(); ++j) {
      constexpr float kLeastMass = 1e-3F;
      priors(0, j) = std::max(masses_[j], kLeastMass);
      if (masses_[j] < kLeastMass) continue;
      const float first_scale = coder_.scales()(j, 0);
      const float second_scale = coder_.scales()(j, 1);
      for (int i = 0; i < means.cols(); ++i) {
        const float shift = keeps_means ? 0 : sums_(j, i) / (first_scale * masses_[j]);
        const float spread = sums_(j, means.cols() + i) / (second_scale * masses_[j]) + 1;
        means(j, i) += std::sqrt(variances(j, i)) * shift;
        variances(j, i) = std::max(variances(j, i) * (spread - Square(shift)), floor);
      }
    }
    kernels::NormalizeL1(priors[0]);
  }

 private:
  const FisherCoder& coder_;
  FloatView descriptors_;
  Matrix<float> sums_;
  std::vector<float> masses_;
};

std::vector<float> Variances(FloatView sample) {
  const Matrix<float> mean = MeanRow(sample);
  std::vector<double> sums(sample.cols());
  for (int i = 0; i < sample.rows(); ++i) {
    for (int j = 0; j < sample.cols(); ++j) sums[j] += Square(sample(i, j) - mean(0, j));
  }
  for (double& sum : sums) sum /= sample.rows();
  return {sums.begin(), sums.end()};
}

}  // namespace

void LearnMixture(const FisherCoder::Options& options, const Learning& learning,
                  Codebook& codebook) {
  const FloatView sample = learning.sample;
  const int count = codebook.words().rows();
  const std::vector<float> overall = Variances(sample);
  // Even for a constant sample, deviations stay above the rounding of the values themselves.
  const float reach =
      kernels::AbsSum(sample[0]) +
      kernels::AbsSum(codebook.tensors.at("words").values()) / static_cast<float>(count);
  const float floor = std::max(
      {options.variance_floor * std::ranges::max(overall), 1e-14F * Square(reach), 1e-20F});
  codebook.tensors["priors"] = Matrix<float>(1, count, 1 / static_cast<float>(count));
  Matrix<float>& variances = codebook.tensors["variances"] =
      Matrix<float>(count, sample.cols(), floor);
  for (int j = 0; j < count; ++j) kernels::KeepMax(overall, variances[j]);

  const int part_size = std::max(DivideUp(sample.rows(), kParts), 8 * count);
  for (int iteration = 0; iteration < options.em_iterations; ++iteration) {
    const FisherCoder coder(options, codebook);
    std::vector<Statistics> parts;
    for (int first = 0; first < sample.rows(); first += part_size) {
      parts.emplace_back(coder, sample.Rows(first, part_size));
    }
    learning.context.Within({kMixtureStage, iteration, options.em_iterations})
        .ForEachRange(kMixtureStage, sample.rows(), part_size, [&](int first, int size) {
          coder.Encode({sample.Rows(first, size)}, parts[first / part_size]);
        });
    for (const Statistics& part : std::span(parts).subspan(1)) parts[0].Merge(part);
    parts[0].Maximize(floor, learning.keeps_words, codebook.tensors);
  }
  learning.context.Report({kMixtureStage, 1, 1});
}

}  // namespace patchlex
