#include "classifier/held_out.h"

#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

Calibration CalibrateOn(FloatView scores, std::span<const int> items, const Labelling& labelling,
                        bool balanced) {
  return LogLoss(SelectRows(scores, items), Select(labelling.labels, items),
                 balanced ? labelling.ClassSizes() : std::vector<int>())
      .Minimize();
}

}  // namespace

std::vector<int> HeldOut::Tested(int fold_left_out) const {
  std::vector<int> items;
  for (int f = 0; f < Size(folds); ++f) {
    if (f != fold_left_out) items.insert(items.end(), folds[f].test.begin(), folds[f].test.end());
  }
  return items;
}

void HeldOut::Choose(const Labelling& labelling, int usual) {
  const std::vector<int> sizes = labelling.ClassSizes(Tested());
  Matrix<double> gains(Size(folds), Size(scores));
  for (int f = 0; f < gains.rows(); ++f) {
    for (int k = 0; k < gains.cols(); ++k) {
      for (const int item : folds[f].test) {
        const int label = labelling.labels[item];
        if (BestClass(scores[k][item]) == label) gains(f, k) += 1.0 / sizes[label];
      }
    }
  }
  const auto best = [&](int fold_left_out) {
    return std::ranges::max(Iota(gains.cols()), {}, [&](int k) {
      double sum = -1e-9 * std::abs(k - usual);
      for (int f = 0; f < gains.rows(); ++f) sum += f == fold_left_out ? 0 : gains(f, k);
      return sum;
    });
  };
  chosen = best(-1);
  chosen_without.resize(folds.size());
  for (int f = 0; f < gains.rows(); ++f) chosen_without[f] = best(f);
}

Calibration Calibrate(const HeldOut& held_out, const Labelling& labelling, bool balanced) {
  if (held_out.folds.empty()) return {1, std::vector<float>(labelling.classes)};
  return CalibrateOn(held_out.scores[held_out.chosen], held_out.Tested(), labelling, balanced);
}

std::optional<Estimate> EstimateAccuracy(const HeldOut& held_out, const Labelling& labelling,
                                         bool balanced) {
  const std::vector<int> tested = held_out.Tested();
  if (tested.empty()) return std::nullopt;
  Score score{{}, Matrix<int>(labelling.classes, labelling.classes), labelling.GroupCounts(tested)};
  std::vector<float> shifted(labelling.classes);
  for (int f = 0; f < Size(held_out.folds); ++f) {
    const FloatView scores = held_out.scores[held_out.chosen_without[f]];
    const Calibration calibration = CalibrateOn(scores, held_out.Tested(f), labelling, balanced);
    for (const int item : held_out.folds[f].test) {
      kernels::Combine(1, scores[item], 1, calibration.offsets, shifted);
      ++score.confusion(labelling.labels[item], BestClass(shifted));
    }
  }
  return score.Interval();
}

}  // namespace patchlex
