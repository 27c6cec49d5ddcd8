#include "linalg/packing.h"

#include <cstring>

#include "core/numeric.h"
#include "kernels/vector_ops.h"

namespace patchlex {

std::size_t PackedSize(int values, Precision precision) {
  return precision == Precision::kFloats ? sizeof(float) * values
                                         : sizeof(float) * DivideUp(values, kRun) + values;
}

std::string Pack(std::span<const float> values, Precision precision) {
  if (precision == Precision::kFloats)
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
  std::string packed(PackedSize(Size(values), precision), 0);
  for (int first = 0; first < Size(values); first += kRun) {
    char* run = packed.data() + PackedSize(first, precision);
    const float unit =
        kernels::RoundToBytes(values.subspan(first, std::min(kRun, Size(values) - first)),
                              reinterpret_cast<std::int8_t*>(run + sizeof(unit)));
    std::memcpy(run, &unit, sizeof(unit));
  }
  return packed;
}

void Unpack(const char* packed, Precision precision, int first, float factor,
            std::span<float> out) {
  packed += PackedSize(first, precision);
  if (precision == Precision::kFloats) {
    std::memcpy(out.data(), packed, out.size_bytes());
    if (factor != 1) kernels::Scale(factor, out, out);
    return;
  }
  for (int at = 0; at < Size(out); at += kRun, packed += PackedSize(kRun, precision)) {
    float unit = 0;
    std::memcpy(&unit, packed, sizeof(unit));
    kernels::ScaleBytes(factor * unit, reinterpret_cast<const std::int8_t*>(packed + sizeof(unit)),
                        out.subspan(at, std::min(kRun, Size(out) - at)));
  }
}

}  // namespace patchlex
