#include "features/smoothing.h"

#include <cmath>

#include "core/numeric.h"
#include "kernels/vector_ops.h"

namespace patchlex {

void SmoothGaussian(FloatView image, double sigma, MatrixView<float> smooth) {
  const int reach = static_cast<int>(std::ceil(3 * sigma));
  std::vector<float> line(image.cols() + 2 * reach);
  std::vector<float> taps;
  std::vector<const float*> shifts;
  for (int t = -reach; t <= reach; ++t) {
    taps.push_back(t == 0 ? 1 : static_cast<float>(std::exp(-0.5 * Square(t / sigma))));
    shifts.push_back(&line[t + reach]);
  }
  kernels::NormalizeL1(taps);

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

}  // namespace patchlex
