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

// Throws a DataError unless the data set is consistent, and has two or more classes with items.
void CheckTrainable(const Dataset& dataset);

// `test_per_class` of 0 takes all the rest. Throws a DataError that names a class that is too
// small.
Split RandomSplit(const Dataset& dataset, int train_per_class, int test_per_class, Random random);

// Deals each class evenly over the folds. A class's only item is in every training part, and a
// fold that would test nothing is left out.
std::vector<Split> StratifiedFolds(std::span<const int> labels, int classes, int folds,
                                   Random random);

}  // namespace patchlex
