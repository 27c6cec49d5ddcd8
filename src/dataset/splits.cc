#include "dataset/splits.h"

#include <map>
#include <set>

#include "core/fail.h"
#include "core/text.h"

namespace patchlex {
namespace {

struct Group {
  std::vector<int> items;
  std::map<int, int> counts;  // Of each label that it has.
};

// Class by class, going by each group's first item, and at random within a class.
std::vector<Group> ShuffledGroups(const Labelling& labelling, Random& random) {
  std::vector<Group> groups;
  std::vector<int> first_labels;
  for (const std::vector<int>& items : labelling.GroupsAmong(Iota(Size(labelling.labels)))) {
    groups.push_back({items, {}});
    first_labels.push_back(labelling.labels[items[0]]);
    for (const int item : items) ++groups.back().counts[labelling.labels[item]];
  }
  std::vector<Group> shuffled;
  for (std::vector<int>& order : GroupMembers(first_labels, labelling.classes)) {
    random.Shuffle(order);
    for (const int index : order) shuffled.push_back(std::move(groups[index]));
  }
  return shuffled;
}

// Takes the groups that fit within `target` items per class, and then those that come nearer to it
// by passing it. Takes no class's last group.
std::vector<bool> ChooseGroups(const std::vector<Group>& groups, const std::vector<int>& sizes,
                               int target) {
  std::vector<bool> is_taken(groups.size());
  std::vector<int> taken(sizes.size());
  const auto miss = [&](int count) { return count == 0 ? 1e9 : std::abs(count - target); };
  for (const bool may_pass : {false, true}) {
    for (int g = 0; g < Size(groups); ++g) {
      bool fits = !is_taken[g];
      double gain = 0;
      for (const auto& [label, count] : groups[g].counts) {
        const int total = taken[label] + count;
        fits = fits && total < sizes[label] && (may_pass || total <= target);
        gain += miss(taken[label]) - miss(total);
      }
      if (!fits || gain <= 0) continue;
      is_taken[g] = true;
      for (const auto& [label, count] : groups[g].counts) taken[label] += count;
    }
  }
  return is_taken;
}

}  // namespace

std::vector<int> Labelling::ClassSizes(std::span<const int> items) const {
  std::vector<int> sizes(classes);
  for (const int item : items) ++sizes[labels[item]];
  return sizes;
}

std::vector<std::vector<int>> Labelling::GroupsAmong(std::span<const int> items) const {
  std::map<int, int> index_of;
  std::vector<int> indices(items.size());
  for (int i = 0; i < Size(items); ++i)
    indices[i] =
        index_of.emplace(groups.empty() ? i : groups[items[i]], Size(index_of)).first->second;
  return GroupMembers(indices, Size(index_of));
}

std::vector<int> Labelling::GroupCounts(std::span<const int> items) const {
  std::set<std::pair<int, int>> seen;
  std::vector<int> counts(classes);
  for (const int item : items) {
    if (groups.empty() || seen.emplace(labels[item], groups[item]).second) ++counts[labels[item]];
  }
  return counts;
}

void CheckTrainable(const Dataset& dataset) {
  const int classes = Size(dataset.classes);
  if (dataset.labels.size() != dataset.inputs.size()) {
    Fail<DataError>("there are {} inputs but {} labels", dataset.inputs.size(),
                    dataset.labels.size());
  }
  if (!dataset.groups.empty() && dataset.groups.size() != dataset.inputs.size()) {
    Fail<DataError>("there are {} inputs but {} groups", dataset.inputs.size(),
                    dataset.groups.size());
  }
  if (classes > kMaxClasses)
    Fail<DataError>("there are {} classes, and the limit is {}", classes, kMaxClasses);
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
  const Labelling labelling(dataset);
  const std::vector<int> sizes = labelling.ClassSizes();
  const std::vector<Group> groups = ShuffledGroups(labelling, random);
  const std::vector<bool> trains = ChooseGroups(groups, sizes, train_per_class);
  Split split;
  std::vector<int> tested(sizes.size());
  for (int g = 0; g < Size(groups); ++g) {
    for (const int item : groups[g].items) {
      if (trains[g]) {
        split.train.push_back(item);
      } else if (test_per_class == 0 || tested[dataset.labels[item]]++ < test_per_class) {
        split.test.push_back(item);
      }
    }
  }
  const std::vector<int> trained = labelling.ClassSizes(split.train);
  for (int c = 0; c < Size(sizes); ++c) {
    if (sizes[c] <= train_per_class) {
      Fail<DataError>(
          "the class '{}' has {} images, which leaves none to test after {} for training: "
          "train on fewer per class, or use folds",
          dataset.classes[c], sizes[c], train_per_class);
    }
    if (trained[c] == 0) FailAsUnsplittable(dataset.classes[c]);
  }
  std::ranges::sort(split.train);
  std::ranges::sort(split.test);
  return split;
}

void FailAsUnsplittable(std::string_view name) {
  Fail<DataError>(
      "the class '{}' cannot be split without parting a group or duplicate images: add images of "
      "other groups, or use --keep-duplicates if only duplicates stand in the way",
      name);
}

std::vector<Split> StratifiedFolds(const Labelling& labelling, int folds, Random random) {
  const std::vector<int> sizes = labelling.ClassSizes();
  std::vector<Group> groups = ShuffledGroups(labelling, random);
  std::ranges::stable_sort(groups, std::greater(), [](const Group& g) { return g.items.size(); });

  std::vector<int> fold_of(labelling.labels.size(), -1);
  Matrix<int> counts(folds, labelling.classes);
  std::vector<int> totals(folds);
  for (const Group& group : groups) {
    // Whether it would take a class's last training items, how crowded its classes are, and size.
    const auto cost = [&](int fold) {
      bool empties = false;
      double crowding = 0;
      for (const auto& [label, count] : group.counts) {
        empties = empties || counts(fold, label) + count == sizes[label];
        crowding += count * counts(fold, label) / Square<double>(sizes[label]);
      }
      return std::tuple(empties, crowding, totals[fold]);
    };
    const int fold = std::ranges::min(Iota(folds), {}, cost);
    if (std::get<bool>(cost(fold))) continue;
    for (const auto& [label, count] : group.counts) counts(fold, label) += count;
    for (const int item : group.items) fold_of[item] = fold;
    totals[fold] += Size(group.items);
  }

  std::vector<Split> splits(folds);
  for (int fold = 0; fold < folds; ++fold) {
    for (int item = 0; item < Size(fold_of); ++item) {
      (fold_of[item] == fold ? splits[fold].test : splits[fold].train).push_back(item);
    }
  }
  std::erase_if(splits, [](const Split& split) { return split.test.empty(); });
  return splits;
}

}  // namespace patchlex
