#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/numeric.h"
#include "patchlex/input.h"

namespace patchlex {

struct Survey;
using Surveys = std::span<const std::shared_ptr<const Survey>>;

// An input on its way through a stage, which may take a sample, a batch or another order.
struct Item {
  const Input* input;
  const Survey* survey;  // Or null.
  int number;            // For messages: see NameOf().
};

using Items = std::span<const Item>;

inline std::vector<Item> ItemsOf(std::span<const Input> inputs, Surveys surveys = {}) {
  std::vector<Item> items(inputs.size());
  for (int i = 0; i < Size(items); ++i)
    items[i] = {&inputs[i], surveys.empty() ? nullptr : surveys[i].get(), Size(items) > 1 ? i : -1};
  return items;
}

inline bool AreImages(Items items) {
  return std::ranges::any_of(
      items, [](const Item& item) { return !std::holds_alternative<DescriptorView>(*item.input); });
}

}  // namespace patchlex
