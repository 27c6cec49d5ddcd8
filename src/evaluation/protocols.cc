#include "core/choices.h"
#include "core/numeric.h"
#include "core/text.h"
#include "patchlex/evaluation.h"

namespace patchlex {

const std::vector<Protocol>& Protocols() {
  static const std::vector<Protocol> table = {
      {{"scene-13", "Scene-15 without Industrial and Store; 100 per class train."},
       13,
       {"industrial", "store"},
       100,
       0,
       300},
      {{"scene-15", "100 per class train."}, 15, {}, 100, 0, 300},
      {{"caltech-101", "101 classes and the background; 30 per class train."}, 102, {}, 30, 0, 300},
      {{"caltech-256", "256 classes without the clutter; 30 per class train."},
       256,
       {"257.clutter"},
       30,
       0,
       300},
      {{"uiuc-sport", "70 per class train and 60 test, at up to 400 pixels."}, 8, {}, 70, 60, 400},
      {{"kth-tips", "10 per class train."}, 10, {}, 10, 0, 300},
  };
  return table;
}

const Protocol& FindProtocol(std::string_view name) {
  return FindChoice(Protocols(), "protocol", name);
}

Dataset Protocol::Select(const Dataset& dataset) const {
  std::vector<std::string> names;
  std::vector<int> items;
  std::vector<int> labels;
  const auto members = GroupMembers(dataset.labels, Size(dataset.classes));
  for (int c = 0; c < Size(members); ++c) {
    if (std::ranges::count(left_out, Lowercase(dataset.classes[c])) > 0) continue;
    items.insert(items.end(), members[c].begin(), members[c].end());
    labels.resize(items.size(), Size(names));
    names.push_back(dataset.classes[c]);
  }
  Dataset selected = dataset.Subset(items);
  selected.classes = std::move(names);
  selected.labels = std::move(labels);
  if (Size(selected.classes) != classes) {
    Fail<DataError>("the protocol {} has {} classes, but the data has {}", description.name,
                    classes, selected.classes.size());
  }
  return selected;
}

}  // namespace patchlex
