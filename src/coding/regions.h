#pragma once

#include <vector>

#include "patchlex/input.h"

namespace patchlex {

struct Region {
  int number;
  std::vector<int> members;
};

// The caller's regions, by rising number. Without them: compact tiles of at most 64 descriptors,
// about as many as a superpixel holds.
std::vector<Region> FindRegions(const DescriptorView& descriptors);

}  // namespace patchlex
