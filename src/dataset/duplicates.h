#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "dataset/likeness.h"
#include "patchlex/context.h"

namespace patchlex {

struct Fingerprint {
  std::uint64_t hash = 0;              // Of the pixels, or of the descriptors.
  std::optional<Thumbnail> thumbnail;  // Images have one.
};

// Sets of two or more items, all in rising order.
struct Duplicates {
  std::vector<std::vector<int>> sets;  // Each is one picture.

  // Look-alikes that are too many to be copies: a fixed camera has seen like objects.
  std::vector<std::vector<int>> series;
};

// load(item, picture) is called, from any thread, for the few items that need a closer look.
Duplicates FindDuplicates(std::span<const Fingerprint> fingerprints,
                          const std::function<void(int, Picture&)>& load, const Context& context);

// Group numbers as in Dataset, under which each set lies in one group, as do the given groups.
std::vector<int> MergeGroups(int items, std::span<const int> groups,
                             std::span<const std::vector<int>> sets);

}  // namespace patchlex
