#include "features/smoothing.h"

#include <cmath>

#include "core/numeric.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

// Along both axes, with an odd number of taps.
void Convolve(FloatView image, std::vector<float> taps, MatrixView<float> smooth) {
  kernels::NormalizeL1(taps);
  const int reach = Size(taps) / 2;
  std::vector<float> line(image.cols() + 2 * reach);
  std::vector<const float*> shifts(taps.size());
  for (int t = 0; t < Size(taps); ++t) shifts[t] = &line[t];

  const std::span<float> inside = std::span(line).subspan(reach, image.cols());
  std::vector<const float*> rows(taps.size());
  for (int y = 0; y < image.rows(); ++y) {
    for (int t = -reach; t <= reach; ++t) {
      rows[t + reach] = image[std::clamp(y + t, 0, image.rows() - 1)].data();
    }
    kernels::WeightedSum(rows, taps, inside);
    std::fill_n(line.begin(), reach, inside.front());
    std::fill_n(line.rbegin(), reach, inside.back());
    kernels::WeightedSum(shifts, taps, smooth[y]);
  }
}

}  // namespace

void SmoothGaussian(FloatView image, double sigma, MatrixView<float> smooth) {
  const int reach = static_cast<int>(std::ceil(3 * sigma));
  std::vector<float> taps;
  for (int t = -reach; t <= reach; ++t)
    taps.push_back(t == 0 ? 1 : static_cast<float>(std::exp(-0.5 * Square(t / sigma))));
  Convolve(image, std::move(taps), smooth);
}

void SmoothBox(FloatView image, int side, MatrixView<float> smooth) {
  std::vector<float> taps(side | 1, 1);
  if (side % 2 == 0) taps.front() = taps.back() = 0.5F;
  Convolve(image, std::move(taps), smooth);
}

}  // namespace patchlex
