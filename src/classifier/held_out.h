// Scores of training items by machines that have not seen them, and what they tell.

#pragma once

#include <optional>

#include "classifier/calibration.h"
#include "patchlex/score.h"

namespace patchlex {

struct HeldOut {
  std::vector<Split> folds;

  // Under each setting that was tried, a row per item up to the last that is tested. Only the
  // folds' test items are filled.
  std::vector<Matrix<float>> scores;
  int chosen = 0;
  std::vector<int> chosen_without;  // For each fold, the setting that the other folds favour.

  // One, if the folds are only parts of one held-out sample.
  int fits() const { return Size(folds) > 1 && folds[0].train == folds[1].train ? 1 : Size(folds); }

  // The folds' test items, but for one fold's.
  std::vector<int> Tested(int fold_left_out = -1) const;

  // Sets `chosen` and `chosen_without` by balanced accuracy. Ties go to the setting nearest to
  // `usual`.
  void Choose(const Labelling& labelling, int usual);
};

// Of the chosen setting.
Calibration Calibrate(const HeldOut& held_out, const Labelling& labelling, bool balanced);

// Each fold is scored with the setting and the offsets that the other folds favour, so the estimate
// does not profit from either choice. The interval is Wilson's, on the number of groups.
std::optional<Estimate> EstimateAccuracy(const HeldOut& held_out, const Labelling& labelling,
                                         bool balanced);

inline int BestClass(std::span<const float> scores) {
  return static_cast<int>(std::ranges::max_element(scores) - scores.begin());
}

}  // namespace patchlex
