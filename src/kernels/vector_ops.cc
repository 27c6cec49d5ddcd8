#include "kernels/vector_ops.h"

#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/vector_ops.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include <hwy/contrib/math/math-inl.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchlex::kernels::HWY_NAMESPACE {

float Dot(In x, In y) { return InlineDot(x, y); }

float Sum(In x) {
  return SumOver(Size(x),
                 [=](auto d, int i, auto sum) HWY_ATTR { return sum + hn::LoadU(d, &x[i]); });
}

float AbsSum(In x) {
  return SumOver(Size(x), [=](auto d, int i, auto sum)
                              HWY_ATTR { return sum + hn::Abs(hn::LoadU(d, &x[i])); });
}

// The least of the values, each mapped first.
template <typename Map>
HWY_INLINE float Least(In x, const Map& map) {
  auto least = hn::Set(kFloats, std::numeric_limits<float>::infinity());
  int i = 0;
  for (; i + kLanes <= Size(x); i += kLanes) least = hn::Min(least, map(hn::LoadU(kFloats, &x[i])));
  for (; i < Size(x); ++i) least = hn::Min(least, map(hn::Set(kFloats, x[i])));
  return hn::GetLane(hn::MinOfLanes(kFloats, least));
}

float Min(In x) {
  return Least(x, [](FloatVector v) HWY_ATTR { return v; });
}

float Max(In x) {
  return -Least(x, [](FloatVector v) HWY_ATTR { return hn::Neg(v); });
}

float SquaredDistance(In x, In y) { return InlineSquaredDistance(x, y); }

float Intersection(In x, In y) {
  return SumOver(Size(x), [=](auto d, int i, auto sum) HWY_ATTR {
    return sum + hn::Min(hn::LoadU(d, &x[i]), hn::LoadU(d, &y[i]));
  });
}

void Combine(float a, In x, float b, In y, Out out) {
  ForLanes(Size(x), [=](auto d, int i) HWY_ATTR {
    const auto scaled_y = hn::Set(d, b) * hn::LoadU(d, &y[i]);
    hn::StoreU(hn::MulAdd(hn::Set(d, a), hn::LoadU(d, &x[i]), scaled_y), d, &out[i]);
  });
}

void Affine(float a, In x, float b, Out out) {
  ForLanes(Size(x), [=](auto d, int i) HWY_ATTR {
    hn::StoreU(hn::MulAdd(hn::Set(d, a), hn::LoadU(d, &x[i]), hn::Set(d, b)), d, &out[i]);
  });
}

void MultiplyEntries(In x, In y, Out out) {
  ForLanes(Size(x), [=](auto d, int i) HWY_ATTR {
    hn::StoreU(hn::LoadU(d, &x[i]) * hn::LoadU(d, &y[i]), d, &out[i]);
  });
}

void KeepMax(In x, Out y) {
  ForLanes(Size(x), [=](auto d, int i) HWY_ATTR {
    hn::StoreU(hn::Max(hn::LoadU(d, &x[i]), hn::LoadU(d, &y[i])), d, &y[i]);
  });
}

void SignedPower(float power, Out x) {
  ForLanes(Size(x), [=](auto d, int i) HWY_ATTR {
    const auto value = hn::LoadU(d, &x[i]);
    const auto size = hn::Max(hn::Abs(value), hn::Set(d, std::numeric_limits<float>::min()));
    const auto raised =
        power == 0.5F ? hn::Sqrt(size) : hn::Exp(d, hn::Set(d, power) * hn::Log(d, size));
    hn::StoreU(hn::IfThenZeroElse(value == hn::Zero(d), hn::CopySignToAbs(raised, value)), d,
               &x[i]);
  });
}

template <typename Tag>
HWY_INLINE auto ExpOrZero(Tag d, hn::Vec<Tag> exponent) {
  const auto floor = hn::Set(d, -60);
  return hn::IfThenZeroElse(exponent < floor, hn::Exp(d, hn::Max(exponent, floor)));
}

void Exp(float a, Out x) {
  ForLanes(Size(x), [=](auto d, int i) HWY_ATTR {
    hn::StoreU(ExpOrZero(d, hn::Set(d, a) * hn::LoadU(d, &x[i])), d, &x[i]);
  });
}

void Softmin(float a, In x, Out out) {
  const float least = Min(x);
  const float total = SumOver(Size(x), [=](auto d, int i, auto sum) HWY_ATTR {
    const auto value = ExpOrZero(d, hn::Set(d, a) * (hn::Set(d, least) - hn::LoadU(d, &x[i])));
    hn::StoreU(value, d, &out[i]);
    return sum + value;
  });
  Affine(1 / total, out, 0, out);
}

void WeightedSum(std::span<const float* const> rows, In weights, Out out) {
  ForLanes(Size(out), [=](auto d, int i) HWY_ATTR {
    auto sum = hn::Zero(d);
    for (int row = 0; row < Size(rows); ++row) {
      sum = hn::MulAdd(hn::Set(d, weights[row]), hn::LoadU(d, rows[row] + i), sum);
    }
    hn::StoreU(sum, d, &out[i]);
  });
}

float RoundToBytes(In x, std::int8_t* bytes) {
  const float unit = std::max({Max(x), -Min(x), 1e-30F}) / 127;
  ForLanes(Size(x), [=](auto d, int j) HWY_ATTR {
    const hn::Rebind<std::int8_t, decltype(d)> narrow;
    const auto rounded = hn::NearestInt(hn::LoadU(d, &x[j]) * hn::Set(d, 1 / unit));
    hn::StoreU(hn::DemoteTo(narrow, rounded), narrow, bytes + j);
  });
  return unit;
}

void ScaleBytes(float unit, const std::int8_t* bytes, Out out) {
  ForLanes(Size(out), [=](auto d, int i) HWY_ATTR {
    const hn::Rebind<std::int8_t, decltype(d)> narrow;
    const auto whole =
        hn::PromoteTo(hn::RebindToSigned<decltype(d)>(), hn::LoadU(narrow, bytes + i));
    hn::StoreU(hn::Set(d, unit) * hn::ConvertTo(d, whole), d, &out[i]);
  });
}

}  // namespace patchlex::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchlex::kernels {

float Dot(In x, In y) { PATCHLEX_DISPATCH(Dot, x, y); }
float Sum(In x) { PATCHLEX_DISPATCH(Sum, x); }
float AbsSum(In x) { PATCHLEX_DISPATCH(AbsSum, x); }
float Min(In x) { PATCHLEX_DISPATCH(Min, x); }
float Max(In x) { PATCHLEX_DISPATCH(Max, x); }
float SquaredDistance(In x, In y) { PATCHLEX_DISPATCH(SquaredDistance, x, y); }
float Intersection(In x, In y) { PATCHLEX_DISPATCH(Intersection, x, y); }
void Combine(float a, In x, float b, In y, Out out) { PATCHLEX_DISPATCH(Combine, a, x, b, y, out); }
void Affine(float a, In x, float b, Out out) { PATCHLEX_DISPATCH(Affine, a, x, b, out); }
void MultiplyEntries(In x, In y, Out out) { PATCHLEX_DISPATCH(MultiplyEntries, x, y, out); }
void KeepMax(In x, Out y) { PATCHLEX_DISPATCH(KeepMax, x, y); }
void SignedPower(float power, Out x) { PATCHLEX_DISPATCH(SignedPower, power, x); }
void Exp(float a, Out x) { PATCHLEX_DISPATCH(Exp, a, x); }
void Softmin(float a, In x, Out out) { PATCHLEX_DISPATCH(Softmin, a, x, out); }
void WeightedSum(std::span<const float* const> rows, In weights, Out out) {
  PATCHLEX_DISPATCH(WeightedSum, rows, weights, out);
}

float RoundToBytes(In x, std::int8_t* bytes) { PATCHLEX_DISPATCH(RoundToBytes, x, bytes); }
void ScaleBytes(float unit, const std::int8_t* bytes, Out out) {
  PATCHLEX_DISPATCH(ScaleBytes, unit, bytes, out);
}

void NormalizeL2(Out x) {
  const float squared_length = Dot(x, x);
  if (std::isnormal(squared_length)) Scale(1 / std::sqrt(squared_length), x, x);
}

void NormalizeL1(Out x) {
  const float sum = AbsSum(x);
  if (std::isnormal(sum)) Scale(1 / sum, x, x);
}

}  // namespace patchlex::kernels
#endif
