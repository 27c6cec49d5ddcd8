#include "patchlex/score.h"

#include <numeric>

namespace patchlex {

int Score::Count() const {
  return std::reduce(confusion.values().begin(), confusion.values().end());
}

int Score::Count(int true_class) const {
  return std::reduce(confusion[true_class].begin(), confusion[true_class].end());
}

double Score::Accuracy() const {
  double right = 0;
  for (int c = 0; c < confusion.rows(); ++c) right += confusion(c, c);
  return right / Count();
}

double Score::Recall(int true_class) const {
  return static_cast<double>(confusion(true_class, true_class)) / Count(true_class);
}

double Score::BalancedAccuracy() const {
  double sum = 0;
  double present = 0;
  for (int c = 0; c < confusion.rows(); ++c) {
    if (Count(c) == 0) continue;
    sum += Recall(c);
    ++present;
  }
  return sum / present;
}

}  // namespace patchlex
