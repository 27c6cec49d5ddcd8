#include "classifier/learning_curve.h"

namespace patchlex {
namespace {

// The first `quotas` of each class among `allowed`, in rising order.
std::vector<int> FirstOfEachClass(std::span<const int> order, std::span<const int> allowed,
                                  const Labelling& labelling, std::vector<int> quotas) {
  std::vector<int> items;
  for (const int item : order) {
    if (std::ranges::binary_search(allowed, item) && quotas[labelling.labels[item]]-- > 0)
      items.push_back(item);
  }
  std::ranges::sort(items);
  return items;
}

}  // namespace

std::vector<CurvePoint> LearningCurve(const Machines& machines, const Labelling& labelling,
                                      bool balanced, const Context& context) {
  const std::vector<Split>& folds = machines.held_out.folds;
  const std::vector<int> tested = machines.held_out.Tested();
  std::vector<CurvePoint> curve;
  if (tested.empty()) return curve;
  const bool is_one_fit = machines.held_out.fits() == 1;
  const std::vector<int> divisors = is_one_fit ? std::vector{16, 4} : std::vector{8, 4, 2};
  for (const int divisor : divisors) {
    std::vector<int> quotas = labelling.ClassSizes();
    for (int& quota : quotas) quota = std::max(quota / divisor, 1);
    HeldOut held_out{folds,
                     {Matrix<float>(std::ranges::max(tested) + 1, labelling.classes)},
                     0,
                     std::vector<int>(folds.size())};
    int items = 0;
    for (int f = 0; f < machines.held_out.fits(); ++f) {
      const Split split{FirstOfEachClass(machines.order, folds[f].train, labelling, quotas),
                        is_one_fit ? tested : folds[f].test};
      const Fit fit = machines.fit(
          split, f, context.Within({"Finding the learning curve", Size(curve), Size(divisors)}));
      for (int i = 0; i < Size(split.test); ++i)
        std::ranges::copy(fit.scores[i], held_out.scores[0][split.test[i]].begin());
      items += Size(split.train);
    }
    items /= machines.held_out.fits();
    const std::optional<Estimate> estimate = EstimateAccuracy(held_out, labelling, balanced);
    if (estimate && (curve.empty() || items > curve.back().items))
      curve.push_back({items, *estimate});
  }
  return curve;
}

}  // namespace patchlex
