// VLFeat's fast dense SIFT: the tests' oracle, and the benchmark's peer.

#pragma once

#include "patchlex/input.h"

extern "C" {
#include <vl/dsift.h>
#include <vl/imopv.h>
}

namespace patchlex::test {

// `image` is contiguous. Patches under `contrast` are damped in proportion.
inline Descriptors VlFeatSift(FloatView image, int bin, int step, float contrast) {
  const int width = image.cols();
  const int height = image.rows();
  Matrix<float> smooth(height, width);
  vl_imsmooth_f(smooth.data(), width, image.data(), width, height, width, bin / 6.0, bin / 6.0);
  const std::unique_ptr<VlDsiftFilter, decltype(&vl_dsift_delete)> filter(
      vl_dsift_new_basic(width, height, step, bin), vl_dsift_delete);
  vl_dsift_set_flat_window(filter.get(), 1);
  vl_dsift_set_window_size(filter.get(), 1.5);
  vl_dsift_process(filter.get(), smooth.data());

  const int count = vl_dsift_get_keypoint_num(filter.get());
  Descriptors descriptors{
      Matrix<float>(FloatView(vl_dsift_get_descriptors(filter.get()), count, 128)),
      Matrix<float>(count, 2)};
  for (int i = 0; i < count; ++i) {
    const VlDsiftKeypoint& point = vl_dsift_get_keypoints(filter.get())[i];
    descriptors.positions(i, 0) = static_cast<float>(point.x / width);
    descriptors.positions(i, 1) = static_cast<float>(point.y / height);
    const float damping = std::min(1.0F, static_cast<float>(point.norm) / contrast);
    for (float& value : descriptors.values[i]) value *= damping;
  }
  return descriptors;
}

}  // namespace patchlex::test
