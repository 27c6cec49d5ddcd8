#include "features/dense_sift.h"

#include <cmath>
#include <numeric>

#include "core/fail.h"
#include "core/numeric.h"
#include "features/smoothing.h"
#include "kernels/sift.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

using kernels::kBinsPerSide;
using kernels::kOrientations;

// From the first bin's centre to the last one's, inclusive.
int PatchSpan(int bin) { return (kBinsPerSide - 1) * bin + 1; }

int PatchesAlong(int side, int bin, int step) {
  return side < PatchSpan(bin) ? 0 : (side - PatchSpan(bin)) / step + 1;
}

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

void SiftOptions::Validate() const {
  if (bin_sizes.empty() || bin_sizes.size() > 16) {
    Fail<OptionError>("sift.bin_sizes must have from 1 to 16 numbers, got {}", bin_sizes.size());
  }
}

void DenseSift::Describe(FloatView image, const SiftOptions& options, Descriptors& descriptors) {
  const int step = options.step;
  int count = 0;
  for (const int bin : options.bin_sizes) {
    count += PatchesAlong(image.rows(), bin, step) * PatchesAlong(image.cols(), bin, step);
  }
  if (count == 0) {
    Fail<DataError>(
        "too small: within image.max_side it has {0}x{1} pixels, and one patch needs {2}x{2}",
        image.cols(), image.rows(), PatchSpan(std::ranges::min(options.bin_sizes)));
  }
  if (count > kMaxDescriptors) {
    Fail<DataError>("it would have {} descriptors, and the limit is {}: raise sift.step", count,
                    kMaxDescriptors);
  }
  descriptors.values.Resize(count, kernels::kSiftDimension);
  descriptors.positions.Resize(count, 2);

  int first = 0;
  for (const int bin : options.bin_sizes) {
    const int rows = PatchesAlong(image.rows(), bin, step);
    const int cols = PatchesAlong(image.cols(), bin, step);
    if (rows == 0 || cols == 0) continue;
    const int spacing = std::gcd(bin, step);  // Every bin's centre lies on a grid this fine.
    const auto bins_along = [=](int patches) {
      return ((patches - 1) * step + PatchSpan(bin) - 1) / spacing + 1;
    };
    Smooth(image, bin);
    FilterOrientations(bin, spacing, bins_along(rows), bins_along(cols));

    kernels::SiftRow row{.bins = {},
                         .bin_step = bin / spacing,
                         .patch_step = step / spacing,
                         .window = WindowWeights(bin),
                         .full_mass = options.contrast * static_cast<float>(Square(PatchSpan(bin))),
                         .root = options.root};
    const auto centre = [=](int patch, int side) {
      return (static_cast<float>(patch * step) + 1.5F * static_cast<float>(bin)) /
             static_cast<float>(side);
    };
    for (int y = 0; y < rows; ++y, first += cols) {
      for (int i = 0; i < kBinsPerSide; ++i)
        row.bins[i] = bins_[(y * step + i * bin) / spacing].data();
      kernels::AssembleSift(row, descriptors.values.view().Rows(first, cols));
      for (int x = 0; x < cols; ++x) {
        descriptors.positions(first + x, 0) = centre(x, image.cols());
        descriptors.positions(first + x, 1) = centre(y, image.rows());
      }
    }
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
