// What every kernel file shares. Like those files, this is compiled once per instruction set.

#if defined(PATCHLEX_KERNELS_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PATCHLEX_KERNELS_SIMD_INL_H
#undef PATCHLEX_KERNELS_SIMD_INL_H
#else
#define PATCHLEX_KERNELS_SIMD_INL_H
#endif

#include <hwy/highway.h>

#include "core/numeric.h"
#include "kernels/vector_ops.h"

#ifndef PATCHLEX_DISPATCH
// The body of a plain function: calls its namesake for the best instruction set of this CPU.
#define PATCHLEX_DISPATCH(function, ...) \
  HWY_EXPORT(function);                  \
  return HWY_DYNAMIC_DISPATCH(function)(__VA_ARGS__)
#endif

HWY_BEFORE_NAMESPACE();
namespace patchlex::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Ints = hn::RebindToSigned<Floats>;
using FloatVector = hn::Vec<Floats>;
using IntVector = hn::Vec<Ints>;
constexpr Floats kFloats;
constexpr Ints kInts;
constexpr hn::CappedTag<float, 1> kOneFloat;
constexpr int kLanes = hn::MaxLanes(kFloats);

template <typename Tag>
HWY_INLINE auto SumLanes(Tag tag, hn::Vec<Tag> vector) {
  return hn::GetLane(hn::SumOfLanes(tag, vector));
}

// Calls step(tag, i) for whole vectors, then with a one-lane tag for what is left of `count`.
template <typename Step>
HWY_INLINE void ForLanes(int count, const Step& step) {
  int i = 0;
  for (; i + kLanes <= count; i += kLanes) step(kFloats, i);
  for (; i < count; ++i) step(kOneFloat, i);
}

// The same for a sum: step(tag, i, sum) returns the sum with the terms at i added.
template <typename Step>
HWY_INLINE float SumOver(int count, const Step& step) {
  auto even = hn::Zero(kFloats);
  auto odd = hn::Zero(kFloats);
  auto rest = hn::Zero(kOneFloat);
  int i = 0;
  for (; i + 2 * kLanes <= count; i += 2 * kLanes) {
    even = step(kFloats, i, even);
    odd = step(kFloats, i + kLanes, odd);
  }
  for (; i + kLanes <= count; i += kLanes) even = step(kFloats, i, even);
  for (; i < count; ++i) rest = step(kOneFloat, i, rest);
  return SumLanes(kFloats, even + odd) + hn::GetLane(rest);
}

HWY_INLINE float InlineDot(In x, In y) {
  return SumOver(Size(x), [=](auto d, int i, auto sum) HWY_ATTR {
    return hn::MulAdd(hn::LoadU(d, &x[i]), hn::LoadU(d, &y[i]), sum);
  });
}

HWY_INLINE float InlineSquaredDistance(In x, In y) {
  return SumOver(Size(x), [=](auto d, int i, auto sum) HWY_ATTR {
    const auto difference = hn::LoadU(d, &x[i]) - hn::LoadU(d, &y[i]);
    return hn::MulAdd(difference, difference, sum);
  });
}

}  // namespace patchlex::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
