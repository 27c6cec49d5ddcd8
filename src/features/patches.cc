#include "features/patches.h"

#include "core/numeric.h"

namespace patchlex {
namespace {

using kernels::kBinsPerSide;
using kernels::kOrientations;
using Content = SiftOptions::Content;
using Symmetry = SiftOptions::Symmetry;

// The bits of a move, whose combinations are the eight turns and flips of a square.
constexpr int kFlipX = 1;
constexpr int kFlipY = 2;
constexpr int kSwapAxes = 4;

// For each entry of the moved patch's descriptor, the entry of the original that it equals.
std::vector<int> Sources(int move, Content content, int dimension) {
  const int depth = dimension / kBins;
  std::vector<int> sources(dimension);
  for (int entry = 0; entry < dimension; ++entry) {
    int x = entry / depth % kBinsPerSide;
    int y = entry / depth / kBinsPerSide;
    int angle = entry % depth;  // In eighths of a turn, from x towards y.
    if ((move & kFlipX) != 0) x = kBinsPerSide - 1 - x, angle = 4 - angle;
    if ((move & kFlipY) != 0) y = kBinsPerSide - 1 - y, angle = -angle;
    if ((move & kSwapAxes) != 0) std::swap(x, y), angle = 2 - angle;
    const int t =
        content == Content::kGradients ? (angle + kOrientations) % kOrientations : entry % depth;
    sources[entry] = t + depth * (x + kBinsPerSide * y);
  }
  return sources;
}

void ApplySymmetry(const SiftOptions& options, Descriptors& descriptors) {
  if (options.symmetry == Symmetry::kNone) return;
  std::array<std::vector<int>, 8> sources;
  for (int move = 1; move < Size(sources); ++move)
    sources[move] = Sources(move, options.content, descriptors.values.cols());
  std::vector<float> original(descriptors.values.cols());
  for (int i = 0; i < descriptors.values.rows(); ++i) {
    // The golden ratio's multiples spread the moves evenly, whatever the length of a row.
    int move = static_cast<int>(i * 0x9E3779B9U >> 29);
    if (options.symmetry == Symmetry::kMirror) {
      float& x = descriptors.positions(i, 0);
      move = x > 0.5F ? kFlipX : 0;
      x = 2 * std::min(x, 1 - x);
    }
    if (move == 0) continue;
    std::ranges::copy(descriptors.values[i], original.begin());
    std::ranges::transform(sources[move], descriptors.values[i].begin(),
                           [&](int source) { return original[source]; });
  }
}

void PlaceCentres(const PatchGrid& grid, Extent extent, MatrixView<float> centres) {
  const auto centre = [&](int patch, int side) {
    return (static_cast<float>(patch * grid.step) + 1.5F * static_cast<float>(grid.bin)) /
           static_cast<float>(side);
  };
  for (int y = 0; y < grid.rows; ++y) {
    for (int x = 0; x < grid.cols; ++x) {
      centres(y * grid.cols + x, 0) = centre(x, extent.width);
      centres(y * grid.cols + x, 1) = centre(y, extent.height);
    }
  }
}

}  // namespace

int DescriptorDimension(const ImageOptions& image, const SiftOptions& options) {
  if (options.content == Content::kColour) return kBins * (image.colour ? 6 : 2);
  return options.content == Content::kPixels ? kBins : kernels::kSiftDimension;
}

void PatchDescriber::Describe(const Picture& picture, const ImageOptions& image,
                              const SiftOptions& options, Patches& patches) {
  const Image& grey = picture.grey();
  const Extent extent = patches.extent = {grey.cols(), grey.rows()};
  patches.original = picture.original;
  patches.grids = PatchGrids(extent, options);
  int count = 0;
  for (const PatchGrid& grid : patches.grids) count += grid.size();
  patches.descriptors.values.Resize(count, DescriptorDimension(image, options));
  patches.centres.Resize(count, 2);

  int first = 0;
  for (const PatchGrid& grid : patches.grids) {
    const MatrixView<float> values = patches.descriptors.values.view().Rows(first, grid.size());
    switch (options.content) {
      case Content::kGradients:
        sift_.Describe(grey, grid, options, values);
        break;
      case Content::kPixels:
        means_.DescribePixels(grey, grid, options.contrast, values);
        break;
      case Content::kColour:
        means_.DescribeColour(picture, grid, values);
        break;
    }
    PlaceCentres(grid, extent, patches.centres.view().Rows(first, grid.size()));
    first += grid.size();
  }
  patches.descriptors.positions = patches.centres;
  ApplySymmetry(options, patches.descriptors);
}

}  // namespace patchlex
