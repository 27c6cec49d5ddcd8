#pragma once

#include <functional>
#include <string_view>

namespace patchlex::kernels {

// Calls `visit` with each instruction set that this CPU can run, while the kernels use that one.
// For tests and benchmarks: no other thread may be running kernels.
void ForEachTarget(const std::function<void(std::string_view name)>& visit);

// The instruction set that the kernels use, as in "AVX2".
std::string_view ActiveTarget();

}  // namespace patchlex::kernels
