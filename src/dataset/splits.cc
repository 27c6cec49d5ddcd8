#include "dataset/splits.h"

#include "core/fail.h"
#include "core/text.h"

namespace patchlex {

void CheckTrainable(const Dataset& dataset) {
  const int classes = Size(dataset.classes);
  if (dataset.labels.size() != dataset.inputs.size()) {
    Fail<DataError>("there are {} inputs but {} labels", dataset.inputs.size(),
                    dataset.labels.size());
  }
  if (classes < 2) {
    Fail<DataError>(
        "a classifier needs at least two classes, but there is {}",
        classes == 0 ? "none" : fmt::format("only one class, '{}'", dataset.classes[0]));
  }
  for (const int label : dataset.labels) {
    if (label < 0 || label >= classes)
      Fail<DataError>("label {} is not one of the {} classes", label, classes);
  }
  const auto members = GroupMembers(dataset.labels, classes);
  for (int c = 0; c < classes; ++c) {
    if (members[c].empty()) Fail<DataError>("the class '{}' has no images", dataset.classes[c]);
    if (!IsUtf8(dataset.classes[c]))
      Fail<DataError>("the class name '{}' is not UTF-8: rename it", dataset.classes[c]);
  }
}

Split RandomSplit(const Dataset& dataset, int train_per_class, int test_per_class, Random random) {
  Split split;
  auto classes = GroupMembers(dataset.labels, Size(dataset.classes));
  for (int c = 0; c < Size(classes); ++c) {
    std::vector<int>& members = classes[c];
    if (Size(members) <= train_per_class) {
      Fail<DataError>(
          "the class '{}' has {} images, which leaves none to test after {} for training: "
          "train on fewer per class, or use folds",
          dataset.classes[c], members.size(), train_per_class);
    }
    random.Shuffle(members);
    const auto rest = members.begin() + train_per_class;
    const auto left = members.end() - rest;
    split.train.insert(split.train.end(), members.begin(), rest);
    split.test.insert(
        split.test.end(), rest,
        rest + (test_per_class > 0 ? std::min<std::ptrdiff_t>(test_per_class, left) : left));
  }
  std::ranges::sort(split.train);
  std::ranges::sort(split.test);
  return split;
}

std::vector<Split> StratifiedFolds(std::span<const int> labels, int classes, int folds,
                                   Random random) {
  std::vector<int> fold_of(labels.size(), -1);
  int dealt = 0;
  for (std::vector<int>& members : GroupMembers(labels, classes)) {
    if (members.size() < 2) continue;
    random.Shuffle(members);
    for (const int item : members) fold_of[item] = dealt++ % folds;
  }
  std::vector<Split> splits(std::min(folds, dealt));
  for (int fold = 0; fold < Size(splits); ++fold) {
    for (int item = 0; item < Size(labels); ++item) {
      (fold_of[item] == fold ? splits[fold].test : splits[fold].train).push_back(item);
    }
  }
  return splits;
}

}  // namespace patchlex
