#include "patchlex/score.h"

#include <cmath>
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

Estimate Score::Interval() const {
  // A mean of C recalls varies as one share of n = C² / Σ(1/count) items does.
  double present = 0;
  double reciprocals = 0;
  for (int c = 0; c < confusion.rows(); ++c) {
    if (Count(c) == 0) continue;
    reciprocals += 1.0 / (groups.empty() ? Count(c) : groups[c]);
    ++present;
  }
  const double p = BalancedAccuracy();
  const double k = 1.96 * 1.96 * reciprocals / (present * present);  // z²/n.
  const double centre = (p + k / 2) / (1 + k);
  const double margin = std::sqrt(k * p * (1 - p) + k * k / 4) / (1 + k);
  return {p, std::clamp(centre - margin, 0.0, p), std::clamp(centre + margin, p, 1.0)};
}

}  // namespace patchlex
