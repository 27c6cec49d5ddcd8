// From scores s to probabilities p = softmax(sharpness·(s + offsets)).
//
// With long vectors, a machine fits every training item whatever its cost, and still scores small
// classes too low. So a class of n items gets the offset −δ·ln(n / mean n), with one δ for all.

#pragma once

#include <span>
#include <vector>

#include "dataset/splits.h"

namespace patchlex {

struct Calibration {
  float sharpness;
  std::vector<float> offsets;
};

// For scores that include their offsets. May be in place.
void ToProbabilities(float sharpness, std::span<const float> scores,
                     std::span<float> probabilities);

// The cross-entropy of held-out scores. Targets are softened by one item's worth, as Platt's are,
// so that scores without a mistake do not claim certainty.
class LogLoss {
 public:
  // `scores` has a row for each of `labels`, and must outlive this. `sizes` are those of the
  // classes in training; if they are given, every class counts equally.
  LogLoss(FloatView scores, std::vector<int> labels, std::span<const int> sizes);

  // Also fills `gradient`, if it is not empty, with the derivative by each score.
  double At(const Calibration& calibration, MatrixView<float> gradient = {}) const;

  Calibration Minimize() const;

 private:
  Calibration BestSharpness(double delta) const;

  FloatView scores_;
  std::vector<int> labels_;
  std::vector<float> weights_;    // Of an item of each class.
  std::vector<float> log_sizes_;  // ln(n / mean n).
};

}  // namespace patchlex
