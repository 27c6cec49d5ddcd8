#pragma once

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

// A point of a learning curve.
struct CurvePoint {
  int items = 0;  // That were trained on.
  Estimate estimate;
};

// How predictions compare with the truth. Rates run from 0 to 1.
struct Score {
  std::vector<std::string> classes;
  Matrix<int> confusion;  // (true class, predicted class).

  // For each class, the groups that its items are from. Empty if each item stands alone.
  std::vector<int> groups = {};

  int Count() const;
  int Count(int true_class) const;
  double Accuracy() const;

  // NaN for a class that has no items.
  double Recall(int true_class) const;

  // The mean recall of the classes that have items; NaN if none has.
  double BalancedAccuracy() const;

  // Wilson's interval, counting each group once.
  Estimate Interval() const;
};

}  // namespace patchlex
