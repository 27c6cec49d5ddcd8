#include <boost/math/distributions/students_t.hpp>
#include <cmath>

#include "core/fail.h"
#include "core/numeric.h"
#include "patchlex/evaluation.h"

namespace patchlex {
namespace {

template <typename Measure>
std::vector<double> PerSplit(const Evaluation& evaluation, const Measure& measure) {
  std::vector<double> values(evaluation.splits.size());
  std::ranges::transform(evaluation.splits, values.begin(), measure);
  return values;
}

double MeanOf(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / Size(values);
}

std::optional<double> DeviationOf(const std::vector<double>& values) {
  if (values.size() < 2) return std::nullopt;
  const double mean = MeanOf(values);
  double sum = 0;
  for (const double value : values) sum += Square(value - mean);
  return std::sqrt(sum / (Size(values) - 1));
}

}  // namespace

double Evaluation::Mean() const { return MeanOf(PerSplit(*this, &Score::BalancedAccuracy)); }

std::optional<double> Evaluation::Deviation() const {
  return DeviationOf(PerSplit(*this, &Score::BalancedAccuracy));
}

double Evaluation::Recall(int true_class) const {
  double right = 0;
  double tested = 0;
  for (const Score& split : splits) {
    right += split.confusion(true_class, true_class);
    tested += split.Count(true_class);
  }
  return right / tested;
}

Difference PairedDifference(const Evaluation& candidate, const Evaluation& baseline) {
  const int splits = Size(candidate.splits);
  if (splits != Size(baseline.splits))
    Fail<DataError>("a paired difference needs the same splits on both sides");
  std::vector<double> differences = PerSplit(candidate, &Score::BalancedAccuracy);
  for (int i = 0; i < splits; ++i) differences[i] -= baseline.splits[i].BalancedAccuracy();

  Difference difference{.mean = MeanOf(differences), .margin = {}};
  if (const auto deviation = DeviationOf(differences)) {
    // Independent splits would give a variance of s²/J. Overlap adds s²·(test size / training
    // size).
    const double t = quantile(boost::math::students_t(splits - 1), 0.975);
    difference.margin = t * *deviation * std::sqrt(1.0 / splits + candidate.test_to_train_ratio);
  }
  return difference;
}

}  // namespace patchlex
