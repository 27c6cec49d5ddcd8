// Operations on vectors of any length. Arguments have equal lengths.

#pragma once

#include <cstdint>
#include <span>

namespace patchlex::kernels {

using In = std::span<const float>;
using Out = std::span<float>;

float Dot(In x, In y);
float Sum(In x);
float AbsSum(In x);
float Min(In x);
float Max(In x);
float SquaredDistance(In x, In y);

// Σ min(x, y).
float Intersection(In x, In y);

// out = a·x + b·y, which may be in place.
void Combine(float a, In x, float b, In y, Out out);

// y += a·x.
inline void AddScaled(float a, In x, Out y) { Combine(a, x, 1, y, y); }

// out = a·x + b, which may be in place.
void Affine(float a, In x, float b, Out out);
inline void Scale(float a, In x, Out out) { Affine(a, x, 0, out); }

// out = x ⊙ y, which may be in place.
void MultiplyEntries(In x, In y, Out out);

// y = max(y, x).
void KeepMax(In x, Out y);

// x = sign(x)·|x|^power.
void SignedPower(float power, Out x);

// x = exp(a·x); 0 where that is under e⁻⁶⁰, as denormal numbers are slow.
void Exp(float a, Out x);

// out = exp(−a·x), scaled to sum to 1, for a ≥ 0. May be in place.
void Softmin(float a, In x, Out out);

// out = Σ weights[i]·rows[i].
void WeightedSum(std::span<const float* const> rows, In weights, Out out);

// Returns the unit for which x ≈ unit·bytes, with the bytes from −127 to 127.
float RoundToBytes(In x, std::int8_t* bytes);
void ScaleBytes(float unit, const std::int8_t* bytes, Out out);

// Scale to a Euclidean length, or an absolute sum, of 1. Zero stays zero.
void NormalizeL2(Out x);
void NormalizeL1(Out x);

}  // namespace patchlex::kernels
