#include "features/dense_sift.h"

#include <cmath>
#include <numeric>

#include "core/numeric.h"
#include "features/smoothing.h"
#include "kernels/sift.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

using kernels::kBinsPerSide;
using kernels::kOrientations;

std::array<float, kBinsPerSide> WindowWeights(int bin) {
  const double sigma = 1.5 * bin;
  std::array<float, kBinsPerSide> weights;
  for (int i = 0; i < kBinsPerSide; ++i) {
    const double offset = bin * (i - 0.5 * (kBinsPerSide - 1));
    double sum = 0;
    for (int x = 1 - bin; x < bin; ++x) sum += std::exp(-0.5 * Square((x - offset) / sigma));
    weights[i] = static_cast<float>(sum / (2 * bin - 1));
  }
  return weights;
}

}  // namespace

void DenseSift::Describe(FloatView image, const PatchGrid& grid, const SiftOptions& options,
                         MatrixView<float> descriptors) {
  const int bin = grid.bin;
  const int step = grid.step;
  const int spacing = std::gcd(bin, step);  // Every bin's centre lies on a grid this fine.
  const auto bins_along = [=](int patches) {
    return ((patches - 1) * step + PatchSpan(bin) - 1) / spacing + 1;
  };
  Smooth(image, bin);
  FilterOrientations(bin, spacing, bins_along(grid.rows), bins_along(grid.cols));

  kernels::SiftRow row{.bins = {},
                       .bin_step = bin / spacing,
                       .patch_step = step / spacing,
                       .window = WindowWeights(bin),
                       .full_mass = options.contrast * static_cast<float>(Square(PatchSpan(bin))),
                       .root = options.root};
  for (int y = 0; y < grid.rows; ++y) {
    for (int i = 0; i < kBinsPerSide; ++i)
      row.bins[i] = bins_[(y * step + i * bin) / spacing].data();
    kernels::AssembleSift(row, descriptors.Rows(y * grid.cols, grid.cols));
  }
}

void DenseSift::Smooth(FloatView image, int bin) {
  const int width = image.cols();
  smooth_.Resize(image.rows(), width + 2);
  SmoothGaussian(image, bin / 6.0, smooth_.view().Cols(1, width));
  // Extrapolating turns the central difference at the border into the one-sided one.
  for (int y = 0; y < image.rows(); ++y) {
    smooth_(y, 0) = 2 * smooth_(y, 1) - smooth_(y, 2);
    smooth_(y, width + 1) = 2 * smooth_(y, width) - smooth_(y, width - 1);
  }
}

void DenseSift::FilterOrientations(int bin, int spacing, int rows, int cols) {
  const int width = smooth_.cols() - 2;
  const int last_row = smooth_.rows() - 1;
  const int reach = bin - 1;
  std::vector<float> triangle;
  for (int t = -reach; t <= reach; ++t) {
    triangle.push_back(static_cast<float>(bin - std::abs(t)) / static_cast<float>(bin));
  }
  orientations_.Resize(Size(triangle), width * kOrientations);
  line_.Resize(width + 2 * reach, kOrientations);
  bins_.Resize(rows, cols * kOrientations);

  std::vector<const float*> window(triangle.size());
  int ready = 0;  // The rows above this one have been binned.
  for (int i = 0; i < rows; ++i) {
    const int centre = i * spacing;
    for (; ready <= std::min(centre + reach, last_row); ++ready) {
      const int above = std::max(ready - 1, 0);
      const int below = std::min(ready + 1, last_row);
      kernels::BinGradients(&smooth_(above, 1), &smooth_(ready, 1), &smooth_(below, 1),
                            1 / static_cast<float>(below - above), width,
                            orientations_[ready % Size(triangle)].data());
    }
    for (int t = -reach; t <= reach; ++t) {
      window[t + reach] =
          orientations_[std::clamp(centre + t, 0, last_row) % Size(triangle)].data();
    }
    kernels::WeightedSum(window, triangle, {line_[reach].data(), orientations_[0].size()});
    for (int t = 0; t < reach; ++t) {
      std::ranges::copy(line_[reach], line_[t].begin());
      std::ranges::copy(line_[reach + width - 1], line_[reach + width + t].begin());
    }
    kernels::FilterPixels(line_.data(), triangle, spacing, cols, bins_[i].data());
  }
}

}  // namespace patchlex
