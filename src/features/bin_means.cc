#include "features/bin_means.h"

#include <cmath>

#include "core/numeric.h"
#include "features/smoothing.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

using kernels::kBinsPerSide;

// Copies the map's value at each bin's centre to that bin's value `t`.
void Gather(FloatView map, const PatchGrid& grid, int t, MatrixView<float> descriptors) {
  const int stride = descriptors.cols() / kBins;
  for (int y = 0; y < grid.rows; ++y) {
    for (int x = 0; x < grid.cols; ++x) {
      float* out = &descriptors(y * grid.cols + x, t);
      for (int j = 0; j < kBinsPerSide; ++j) {
        const float* in = &map(y * grid.step + j * grid.bin, x * grid.step);
        for (int i = 0; i < kBinsPerSide; ++i)
          out[(i + kBinsPerSide * j) * stride] = in[i * grid.bin];
      }
    }
  }
}

}  // namespace

void BinMeans::DescribePixels(FloatView grey, const PatchGrid& grid, float contrast,
                              MatrixView<float> descriptors) {
  means_.Resize(grey.rows(), grey.cols());
  SmoothBox(grey, grid.bin, means_);
  Gather(means_, grid, 0, descriptors);
  const float floor = Square(24 * contrast) + 1e-9F;
  for (int i = 0; i < descriptors.rows(); ++i) {
    const std::span<float> bins = descriptors[i];
    kernels::Affine(1, bins, -kernels::Sum(bins) / kBins, bins);
    kernels::Scale(1 / std::sqrt(kernels::Dot(bins, bins) + floor), bins, bins);
  }
}

void BinMeans::DescribeColour(const Picture& picture, const PatchGrid& grid,
                              MatrixView<float> descriptors) {
  for (Image* map : {&means_, &squares_, &deviations_})
    map->Resize(picture.grey().rows(), picture.grey().cols());
  for (int plane = 0; 2 * plane * kBins < descriptors.cols(); ++plane) {
    if (plane < Size(picture.planes)) {
      const Image& values = picture.planes[plane];
      SmoothBox(values, grid.bin, means_);
      kernels::MultiplyEntries(values.values(), values.values(), squares_.values());
      SmoothBox(squares_, grid.bin, deviations_);
      std::ranges::transform(deviations_.values(), means_.values(), deviations_.data(),
                             [](float square, float mean) {
                               return std::sqrt(std::max(square - Square(mean), 0.0F));
                             });
    } else {
      means_.Fill(0);
      deviations_.Fill(0);
    }
    Gather(means_, grid, 2 * plane, descriptors);
    Gather(deviations_, grid, 2 * plane + 1, descriptors);
  }
}

}  // namespace patchlex
