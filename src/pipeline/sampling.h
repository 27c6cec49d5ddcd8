#pragma once

#include "pipeline/config.h"
#include "pipeline/item.h"

namespace patchlex {

// The items that a codebook is learnt on.
std::vector<Item> SampledItems(const Config& config, Items items);

// The same number of descriptors from each of them, or all that it has.
Descriptors SampleDescriptors(const Config& config, Items sampled, const Context& context);

struct DrawPlan {
  int share;      // Per item.
  int dimension;  // That every item's descriptors must have.
  int first;      // The first item's place in the whole sample.
};

// The same for a part of the sample.
Descriptors DrawDescriptors(const Config& config, Items items, const DrawPlan& plan,
                            const Context& context);

// Of the descriptors that items like this one give.
int DimensionOf(const Config& config, const Input& input);

}  // namespace patchlex
