#include "kernels/slic.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/slic.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchlex::kernels::HWY_NAMESPACE {

void ClaimPixels(FloatView image, const SlicCenter& center, const SlicWindow& window,
                 float spatial_weight, int label, MatrixView<float> distances,
                 MatrixView<int> labels) {
  const auto [left, right, top, bottom] = window;
  const auto intensity = hn::Set(kFloats, center.intensity);
  const auto first_dx = hn::Iota(kFloats, static_cast<float>(left) - center.x);
  const auto weight = hn::Set(kFloats, spatial_weight);
  for (int y = top; y < bottom; ++y) {
    const auto vertical = weight * hn::Set(kFloats, Square(static_cast<float>(y) - center.y));
    const float* pixels = image[y].data();
    float* best = distances[y].data();
    int* owners = labels[y].data();
    auto dx = first_dx;
    for (int x = left; x < right; x += kLanes, dx += hn::Set(kFloats, kLanes)) {
      const auto contrast = hn::LoadU(kFloats, pixels + x) - intensity;
      const auto distance = hn::MulAdd(contrast, contrast, hn::MulAdd(weight * dx, dx, vertical));
      const auto old = hn::LoadU(kFloats, best + x);
      const auto is_nearer = hn::RebindMask(kInts, distance < old);
      hn::StoreU(hn::Min(distance, old), kFloats, best + x);
      hn::StoreU(hn::IfThenElse(is_nearer, hn::Set(kInts, label), hn::LoadU(kInts, owners + x)),
                 kInts, owners + x);
    }
  }
}

void RecenterOnPixels(FloatView image, MatrixView<const int> labels, const SlicWindow& window,
                      int label, SlicCenter& center) {
  auto count = hn::Zero(kFloats);
  auto sum_x = count;
  auto sum_y = count;
  auto sum_intensity = count;
  const auto one = hn::Set(kFloats, 1);
  for (int x = window.left; x < window.right; x += kLanes) {
    auto column_count = hn::Zero(kFloats);
    auto ys = hn::Set(kFloats, static_cast<float>(window.top));
    for (int y = window.top; y < window.bottom; ++y, ys += one) {
      const auto is_own =
          hn::RebindMask(kFloats, hn::LoadU(kInts, &labels(y, x)) == hn::Set(kInts, label));
      column_count += hn::IfThenElseZero(is_own, one);
      sum_y += hn::IfThenElseZero(is_own, ys);
      sum_intensity += hn::IfThenElseZero(is_own, hn::LoadU(kFloats, &image(y, x)));
    }
    count += column_count;
    sum_x = hn::MulAdd(column_count, hn::Iota(kFloats, static_cast<float>(x)), sum_x);
  }
  if (const float n = SumLanes(kFloats, count); n > 0) {
    center = {SumLanes(kFloats, sum_x) / n, SumLanes(kFloats, sum_y) / n,
              SumLanes(kFloats, sum_intensity) / n};
  }
}

}  // namespace patchlex::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchlex::kernels {

void ClaimPixels(FloatView image, const SlicCenter& center, const SlicWindow& window,
                 float spatial_weight, int label, MatrixView<float> distances,
                 MatrixView<int> labels) {
  PATCHLEX_DISPATCH(ClaimPixels, image, center, window, spatial_weight, label, distances, labels);
}

void RecenterOnPixels(FloatView image, MatrixView<const int> labels, const SlicWindow& window,
                      int label, SlicCenter& center) {
  PATCHLEX_DISPATCH(RecenterOnPixels, image, labels, window, label, center);
}

}  // namespace patchlex::kernels
#endif
