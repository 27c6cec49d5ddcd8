#include "kernels/solver_steps.h"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/solver_steps.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchlex::kernels::HWY_NAMESPACE {
namespace {

// Two passes, as tracking the index beside the value would lengthen the chain of dependencies.
template <typename Load>
HWY_INLINE int IndexOfSmallest(int count, const Load& load) {
  auto even = hn::Set(kFloats, std::numeric_limits<float>::infinity());
  auto odd = even;
  int i = 0;
  for (; i + 2 * kLanes <= count; i += 2 * kLanes) {
    even = hn::Min(even, load(kFloats, i));
    odd = hn::Min(odd, load(kFloats, i + kLanes));
  }
  for (; i < count; ++i) even = hn::Min(even, hn::Set(kFloats, hn::GetLane(load(kOneFloat, i))));
  const auto least = hn::MinOfLanes(kFloats, hn::Min(even, odd));

  for (i = 0; i + kLanes <= count; i += kLanes) {
    const auto lane = hn::FindFirstTrue(kFloats, load(kFloats, i) == least);
    if (lane >= 0) return i + static_cast<int>(lane);
  }
  for (; i < count; ++i) {
    if (hn::GetLane(load(kOneFloat, i)) == hn::GetLane(least)) return i;
  }
  return 0;
}

}  // namespace

void ShrinkEntries(float threshold, bool nonnegative, Out x) {
  const float floor = nonnegative ? -std::numeric_limits<float>::infinity() : -threshold;
  ForLanes(Size(x), [=](auto d, int i) HWY_ATTR {
    const auto value = hn::LoadU(d, &x[i]);
    hn::StoreU(value - hn::Clamp(value, hn::Set(d, floor), hn::Set(d, threshold)), d, &x[i]);
  });
}

int ArgMaxAbs(In x) {
  return IndexOfSmallest(
      Size(x), [=](auto d, int i) HWY_ATTR { return hn::Neg(hn::Abs(hn::LoadU(d, &x[i]))); });
}

int ArgMin(float a, In x, In offsets) {
  return IndexOfSmallest(Size(x), [=](auto d, int i) HWY_ATTR {
    return hn::MulAdd(hn::Set(d, a), hn::LoadU(d, &x[i]), hn::LoadU(d, &offsets[i]));
  });
}

}  // namespace patchlex::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchlex::kernels {

void ShrinkEntries(float threshold, bool nonnegative, Out x) {
  PATCHLEX_DISPATCH(ShrinkEntries, threshold, nonnegative, x);
}
int ArgMaxAbs(In x) { PATCHLEX_DISPATCH(ArgMaxAbs, x); }
int ArgMin(float a, In x, In offsets) { PATCHLEX_DISPATCH(ArgMin, a, x, offsets); }

}  // namespace patchlex::kernels
#endif
