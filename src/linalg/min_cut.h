#pragma once

#include <span>
#include <vector>

namespace patchlex {

struct Bond {
  int first;
  int second;
  float reward;  // At least 0.
};

// The subset that minimises the sum of its members' costs, less the rewards of the bonds that it
// holds both ends of. Exact, by a minimum cut.
std::vector<bool> CheapestSubset(std::span<const float> costs, std::span<const Bond> bonds);

}  // namespace patchlex
