#include "features/descriptor_transform.h"

#include <cmath>

#include "core/fail.h"
#include "kernels/vector_ops.h"
#include "linalg/pca.h"

namespace patchlex {

void CheckDescriptors(const DescriptorView& descriptors) {
  const auto& [values, positions, regions] = descriptors;
  if (values.empty()) Fail<DataError>("too small: it has no descriptors");
  CheckFinite(values, "the descriptors");
  if (!regions.empty() && Size(regions) != values.rows()) {
    Fail<DataError>("there are {} descriptors but {} region numbers", values.rows(),
                    regions.size());
  }
  if (positions.empty()) return;
  if (positions.rows() != values.rows() || positions.cols() != 2) {
    Fail<DataError>("positions must be {}x2, one (x, y) per descriptor, but are {}x{}",
                    values.rows(), positions.rows(), positions.cols());
  }
  CheckFinite(positions, "the positions");
  for (int i = 0; i < positions.rows(); ++i) {
    if (const auto [low, high] = std::ranges::minmax(positions[i]); low < 0 || high > 1) {
      Fail<DataError>("position {} is ({}, {}), but positions run from 0 to 1: divide by the size",
                      i, positions(i, 0), positions(i, 1));
    }
  }
}

Tensors DescriptorTransform::Learn(const TransformOptions& options, FloatView sample) {
  if (options.pca == 0) return {};
  Pca pca = FitPca(sample);
  Matrix<float> axes(pca.axes.view().Rows(0, options.pca));
  for (int j = 0; options.whiten && j < axes.rows(); ++j) {
    // The floor keeps rounding errors from being blown up.
    const double variance = pca.variances[j] + 1e-3 * pca.variances[0] + 1e-20;
    kernels::Scale(static_cast<float>(1 / std::sqrt(axes.rows() * variance)), axes[j], axes[j]);
  }
  return {{"mean", std::move(pca.mean)}, {"axes", std::move(axes)}};
}

DescriptorTransform::DescriptorTransform(const TransformOptions& options, int input_dimension,
                                         Tensors learnt)
    : options_(options), input_dimension_(input_dimension), tensors_(std::move(learnt)) {
  options_.pca = std::min(options.pca, input_dimension);
  if (options_.pca == 0) return;
  const FloatView mean = GetTensor(tensors_, "mean", 1, input_dimension);
  const FloatView axes = GetTensor(tensors_, "axes", options_.pca, input_dimension);
  axes_.Pack(axes);
  offset_.Reset(1, options_.pca);
  for (int j = 0; j < options_.pca; ++j) offset_(0, j) = -kernels::Dot(axes[j], mean[0]);
}

int DescriptorTransform::output_dimension() const {
  return (options_.pca > 0 ? options_.pca : input_dimension_) + (options_.position > 0 ? 2 : 0);
}

DescriptorView DescriptorTransform::Apply(const DescriptorView& input,
                                          kernels::PaddedMatrix& buffer) const {
  if (input.values.cols() != input_dimension_) {
    Fail<DataError>("its descriptors have {} values each, but the codebook was learnt on {}",
                    input.values.cols(), input_dimension_);
  }
  if (options_.pca == 0 && options_.position == 0) return input;

  constexpr int kBlock = 48;
  const int count = input.values.rows();
  buffer.Resize(count, output_dimension());
  for (int first = 0; first < count; first += kBlock) {
    const FloatView block = input.values.Rows(first, kBlock);
    if (options_.pca > 0) {
      kernels::Multiply(block, axes_, buffer.view().Rows(first, kBlock),
                        kernels::EveryRow(offset_));
    }
    for (int i = first; i < first + block.rows(); ++i) {
      if (options_.pca == 0) std::ranges::copy(input.values[i], buffer[i].begin());
      if (options_.position > 0) {
        std::ranges::transform(PositionOf(input, i), buffer[i].end() - 2,
                               [&](float value) { return options_.position * (value - 0.5F); });
      }
    }
  }
  return {buffer, input.positions, input.regions};
}

}  // namespace patchlex
