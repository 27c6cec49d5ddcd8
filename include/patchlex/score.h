#pragma once

#include <span>
#include <string>
#include <vector>

#include "patchlex/matrix.h"

namespace patchlex {

// A balanced accuracy, with its 95% interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

// How predictions compare with the truth. Rates run from 0 to 1.
struct Score {
  std::vector<std::string> classes;
  Matrix<int> confusion;  // (true class, predicted class).

  int Count() const;
  int Count(int true_class) const;
  double Accuracy() const;

  // NaN for a class that has no items.
  double Recall(int true_class) const;

  // The mean recall of the classes that have items; NaN if none has.
  double BalancedAccuracy() const;

  // Wilson's interval, given how many independent items each class has; by default, all of them.
  Estimate Interval(std::span<const int> independent = {}) const;
};

}  // namespace patchlex
