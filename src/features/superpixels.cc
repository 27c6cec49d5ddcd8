#include "features/superpixels.h"

#include <cmath>
#include <limits>

#include "features/connected_regions.h"
#include "features/descriptor_transform.h"
#include "features/smoothing.h"
#include "kernels/product.h"
#include "kernels/slic.h"
#include "patchlex/stages.h"

namespace patchlex {
namespace {

std::vector<kernels::SlicCenter> GridCenters(FloatView image, int size) {
  const auto centres_along = [=](int side) {
    std::vector<float> centres(std::max(1, (side + size / 2) / size));
    for (int i = 0; i < Size(centres); ++i)
      centres[i] = static_cast<float>((i + 0.5) * side / Size(centres));
    return centres;
  };
  std::vector<kernels::SlicCenter> centers;
  for (const float y : centres_along(image.rows())) {
    for (const float x : centres_along(image.cols())) {
      centers.push_back({x, y, image(static_cast<int>(y), static_cast<int>(x))});
    }
  }
  return centers;
}

kernels::SlicWindow WindowAround(const kernels::SlicCenter& center, int size, FloatView image) {
  const int x = static_cast<int>(center.x);
  const int y = static_cast<int>(center.y);
  return {.left = std::max(x - size, 0) / kernels::kPanel * kernels::kPanel,
          .right = kernels::Padded(std::min(x + size, image.cols())),
          .top = std::max(y - size, 0),
          .bottom = std::min(y + size, image.rows())};
}

}  // namespace

MatrixView<const int> Superpixels::Segment(FloatView image, const SuperpixelOptions& options) {
  const int width = image.cols();
  smooth_.Resize(image.rows(), kernels::Padded(width));
  distances_.Resize(image.rows(), smooth_.cols());
  labels_.Resize(image.rows(), smooth_.cols());
  smooth_.Fill(1e15F);  // The padding is too far from every centre to be claimed.
  labels_.Fill(-1);
  const MatrixView<float> smooth = smooth_.view().Cols(0, width);
  SmoothGaussian(image, options.smoothing, smooth);

  const float spatial_weight =
      options.regularizer / Square(static_cast<float>(options.size) * options.intensity_scale);
  std::vector<kernels::SlicCenter> centers = GridCenters(smooth, options.size);
  for (int iteration = 0; iteration < options.iterations; ++iteration) {
    for (int i = 0; iteration > 0 && i < Size(centers); ++i) {
      const auto window = WindowAround(centers[i], options.size, image);
      kernels::RecenterOnPixels(smooth_, labels_, window, i, centers[i]);
    }
    distances_.Fill(1e20F);
    for (int i = 0; i < Size(centers); ++i) {
      const auto window = WindowAround(centers[i], options.size, image);
      kernels::ClaimPixels(smooth_, centers[i], window, spatial_weight, i, distances_, labels_);
    }
  }
  const MatrixView<int> labels = labels_.view().Cols(0, width);
  ConnectRegions(smooth, options.min_pixels, labels);
  return labels;
}

std::vector<int> RegionsAt(MatrixView<const int> map, FloatView positions) {
  if (map.empty()) Fail<DataError>("the region map is empty");
  CheckDescriptors({positions, positions});
  const auto pixel = [](float position, int side) {
    return std::clamp(static_cast<int>(std::lround(position * static_cast<float>(side))), 0,
                      side - 1);
  };
  std::vector<int> regions(positions.rows());
  for (int i = 0; i < positions.rows(); ++i) {
    regions[i] = map(pixel(positions(i, 1), map.rows()), pixel(positions(i, 0), map.cols()));
  }
  return regions;
}

}  // namespace patchlex
