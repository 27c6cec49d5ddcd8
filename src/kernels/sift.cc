#include "kernels/sift.h"

#include <algorithm>
#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sift.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchlex::kernels::HWY_NAMESPACE {
namespace {

constexpr hn::CappedTag<float, kOrientations> kPixel;
constexpr int kPixelLanes = hn::MaxLanes(kPixel);

// The angle of (x, y) in eighths of a turn, from 0 to 8, to within 10⁻⁴.
template <typename Tag, typename V>
HWY_INLINE V Eighths(Tag d, V x, V y) {
  const V small = hn::Min(hn::Abs(x), hn::Abs(y));
  const V large = hn::Max(hn::Abs(x), hn::Abs(y));
  const V t = small / hn::Max(large, hn::Set(d, std::numeric_limits<float>::min()));
  V angle = hn::Set(d, 0.0265280F);  // A fit of (4/π)·atan(t)/t in t².
  for (const float coefficient : {-0.1083948F, 0.2293627F, -0.4205504F, 1.2730689F}) {
    angle = hn::MulAdd(angle, t * t, hn::Set(d, coefficient));
  }
  angle = angle * t;
  angle = hn::IfThenElse(hn::Abs(y) > hn::Abs(x), hn::Set(d, 2) - angle, angle);
  angle = hn::IfThenElse(x < hn::Zero(d), hn::Set(d, 4) - angle, angle);
  return hn::IfThenElse(y < hn::Zero(d), hn::Set(d, 8) - angle, angle);
}

}  // namespace

void BinGradients(const float* above, const float* row, const float* below, float y_scale,
                  int width, float* orientations) {
  std::fill_n(orientations, width * kOrientations, 0.0F);
  ForLanes(width, [=](auto d, int x) HWY_ATTR {
    const hn::RebindToSigned<decltype(d)> ints;
    const auto gx = hn::Set(d, 0.5F) * (hn::LoadU(d, row + x + 1) - hn::LoadU(d, row + x - 1));
    const auto gy = hn::Set(d, y_scale) * (hn::LoadU(d, below + x) - hn::LoadU(d, above + x));
    const auto magnitude = hn::Sqrt(hn::MulAdd(gx, gx, gy * gy));
    const auto angle = Eighths(d, gx, gy);
    const auto bin = hn::ConvertTo(ints, angle);
    const auto upper_share = magnitude * (angle - hn::ConvertTo(d, bin));

    HWY_ALIGN unsigned bins[kLanes];
    HWY_ALIGN float lower[kLanes];
    HWY_ALIGN float upper[kLanes];
    hn::Store(bin, ints, reinterpret_cast<int*>(bins));
    hn::Store(magnitude - upper_share, d, lower);
    hn::Store(upper_share, d, upper);
    for (std::size_t i = 0; i < hn::Lanes(d); ++i) {
      float* pixel = orientations + (x + i) * kOrientations;
      pixel[bins[i] % kOrientations] = lower[i];
      pixel[(bins[i] + 1) % kOrientations] = upper[i];
    }
  });
}

void FilterPixels(const float* in, std::span<const float> taps, int step, int count, float* out) {
  for (int i = 0; i < count; ++i, in += step * kOrientations, out += kOrientations) {
    for (int o = 0; o < kOrientations; o += kPixelLanes) {
      auto sum = hn::Zero(kPixel);
      for (int t = 0; t < Size(taps); ++t) {
        const auto pixel = hn::LoadU(kPixel, in + t * kOrientations + o);
        sum = hn::MulAdd(hn::Set(kPixel, taps[t]), pixel, sum);
      }
      hn::StoreU(sum, kPixel, out + o);
    }
  }
}

// Three passes over the row, so that neighbouring descriptors hide each other's latency.
void AssembleSift(const SiftRow& row, MatrixView<float> descriptors) {
  constexpr float kClamp = 0.2F;
  constexpr float kEpsilon = std::numeric_limits<float>::epsilon();
  struct Norms {
    float damping;
    float length;
  };
  thread_local std::vector<Norms> storage;
  storage.resize(descriptors.rows());
  const std::span<Norms> norms = storage;

  for (int i = 0; i < descriptors.rows(); ++i) {
    float* out = descriptors[i].data();
    auto mass = hn::Zero(kPixel);
    auto squares = hn::Zero(kPixel);
    for (int y = 0; y < kBinsPerSide; ++y) {
      for (int x = 0; x < kBinsPerSide; ++x, out += kOrientations) {
        const float* bin = row.bins[y] + (i * row.patch_step + x * row.bin_step) * kOrientations;
        const auto weight = hn::Set(kPixel, row.window[y] * row.window[x]);
        for (int o = 0; o < kOrientations; o += kPixelLanes) {
          const auto value = weight * hn::LoadU(kPixel, bin + o);
          hn::StoreU(value, kPixel, out + o);
          mass += value;
          squares = hn::MulAdd(value, value, squares);
        }
      }
    }
    const float total = SumLanes(kPixel, mass);
    norms[i].damping = total < row.full_mass ? total / row.full_mass : 1;
    norms[i].length = std::sqrt(SumLanes(kPixel, squares)) + kEpsilon;
  }

  for (int i = 0; i < descriptors.rows(); ++i) {
    float* out = descriptors[i].data();
    const auto scale = hn::Set(kFloats, 1 / norms[i].length);
    auto sum = hn::Zero(kFloats);
    for (int j = 0; j < kSiftDimension; j += kLanes) {
      const auto value = hn::Min(hn::LoadU(kFloats, out + j) * scale, hn::Set(kFloats, kClamp));
      hn::StoreU(row.root ? hn::Sqrt(value) : value, kFloats, out + j);
      sum += row.root ? value : value * value;
    }
    norms[i].length = std::sqrt(SumLanes(kFloats, sum)) + kEpsilon;
  }

  for (int i = 0; i < descriptors.rows(); ++i) {
    float* out = descriptors[i].data();
    const auto scale = hn::Set(kFloats, norms[i].damping / norms[i].length);
    for (int j = 0; j < kSiftDimension; j += kLanes) {
      hn::StoreU(hn::LoadU(kFloats, out + j) * scale, kFloats, out + j);
    }
  }
}

}  // namespace patchlex::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchlex::kernels {

void BinGradients(const float* above, const float* row, const float* below, float y_scale,
                  int width, float* orientations) {
  PATCHLEX_DISPATCH(BinGradients, above, row, below, y_scale, width, orientations);
}

void FilterPixels(const float* in, std::span<const float> taps, int step, int count, float* out) {
  PATCHLEX_DISPATCH(FilterPixels, in, taps, step, count, out);
}

void AssembleSift(const SiftRow& row, MatrixView<float> descriptors) {
  PATCHLEX_DISPATCH(AssembleSift, row, descriptors);
}

}  // namespace patchlex::kernels
#endif
