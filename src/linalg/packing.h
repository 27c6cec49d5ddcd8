// Vectors as they are stored, in runs of values.

#pragma once

#include <span>
#include <string>
#include <string_view>

namespace patchlex {

// kBytes takes a quarter of the room: a byte per value, after a float that scales the run. The
// error is under 1% of a normalised Fisher vector's length, and far less in a dot product.
enum class Precision { kFloats, kBytes };

constexpr int kRun = 256;

std::size_t PackedSize(int values, Precision precision);

std::string Pack(std::span<const float> values, Precision precision);

// Fills `out` with factor × the values from `first` on, which is the start of a run.
void Unpack(const char* packed, Precision precision, int first, float factor, std::span<float> out);

}  // namespace patchlex
