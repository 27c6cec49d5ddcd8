#pragma once

#include <span>
#include <vector>

#include "core/random.h"
#include "patchlex/dataset.h"

namespace patchlex {

// Indices of items, in rising order.
struct Split {
  std::vector<int> train;
  std::vector<int> test;
};

// A view of which item belongs where.
struct Labelling {
  Labelling(std::span<const int> labels, int classes, std::span<const int> groups = {})
      : labels(labels), classes(classes), groups(groups) {}
  explicit Labelling(const Dataset& dataset)
      : Labelling(dataset.labels, Size(dataset.classes), dataset.groups) {}

  std::vector<int> ClassSizes(std::span<const int> items) const;
  std::vector<int> ClassSizes() const { return ClassSizes(Iota(Size(labels))); }

  // The positions in `items` of each group's members, by their first.
  std::vector<std::vector<int>> GroupsAmong(std::span<const int> items) const;

  // For each class, the groups that have some of its `items`.
  std::vector<int> GroupCounts(std::span<const int> items) const;
  std::vector<int> GroupCounts() const { return GroupCounts(Iota(Size(labels))); }

  std::span<const int> labels;
  int classes;
  std::span<const int> groups;  // As in Dataset.
};

// The labels and groups of some items, in their order.
class SelectedLabels {
 public:
  SelectedLabels(const Labelling& all, std::span<const int> items)
      : labels_(Select(all.labels, items)),
        groups_(all.groups.empty() ? std::vector<int>() : Select(all.groups, items)),
        classes_(all.classes) {}

  Labelling view() const { return {labels_, classes_, groups_}; }

 private:
  std::vector<int> labels_;
  std::vector<int> groups_;
  int classes_;
};

constexpr int kMaxClasses = 10'000;

// Throws a DataError unless the data set is consistent, and has two or more classes with items.
void CheckTrainable(const Dataset& dataset);

// Meets `train_per_class` as nearly as whole groups can. `test_per_class` of 0 takes all the rest.
// Throws a DataError that names a class that is too small.
Split RandomSplit(const Dataset& dataset, int train_per_class, int test_per_class, Random random);

// Deals whole groups, so that each class is spread evenly over the folds. Every class is in every
// training part: its only group is never tested. A fold that would test nothing is left out.
std::vector<Split> StratifiedFolds(const Labelling& labelling, int folds, Random random);

[[noreturn]] void FailAsUnsplittable(std::string_view name);

}  // namespace patchlex
