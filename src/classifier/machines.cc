#include "classifier/machines.h"

#include <cmath>

#include "core/fail.h"

namespace patchlex {

// A machine favours the classes that have more items, and in a tiny set one item outweighs all the
// evidence. So there every fold takes one from every class, which keeps their proportions.
std::vector<Split> ClassifierTraining::Folds(const SvmOptions& options) const {
  const int most = std::max(2, std::ranges::max(labelling.GroupCounts()));
  std::vector<Split> folds = StratifiedFolds(
      labelling, most < 2 * options.folds ? most : options.folds, Random(seed, Stream::kFolds));
  for (Split& fold : folds)
    std::erase_if(fold.test, [&](int item) { return std::ranges::binary_search(spent, item); });
  return folds;
}

std::vector<float> ClassifierTraining::Costs(const SvmOptions& options, double c,
                                             std::span<const int> items) const {
  const std::vector<int> sizes = labelling.ClassSizes(items);
  const double mean_size = static_cast<double>(items.size()) / labelling.classes;
  std::vector<float> costs(labelling.labels.size());
  for (const int item : items)
    costs[item] =
        static_cast<float>(options.balanced ? c * mean_size / sizes[labelling.labels[item]] : c);
  return costs;
}

std::vector<double> CandidateCosts(const SvmOptions& options, FloatView gram) {
  double length = 0;
  for (int i = 0; i < gram.rows(); ++i) length += static_cast<double>(gram(i, i)) / gram.rows();
  if (length == 0) {
    Fail<DataError>(
        "every training vector is zero: the coder's sparsity weight (coder.lambda2 or "
        "coder.sparsity) is too high for these descriptors, or pooling.level_weights are all 0");
  }
  if (options.c > 0) return {options.c};
  const double scale =
      length > 1e-30 && length < 1e30 ? std::pow(10.0, -std::round(std::log10(length))) : 1;
  return {0.1 * scale, scale, 10 * scale, 100 * scale, 1000 * scale};
}

}  // namespace patchlex
