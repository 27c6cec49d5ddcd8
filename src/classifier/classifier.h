// From a vector to a score per class, of which the highest wins, and to how far to trust that.

#pragma once

#include "classifier/machines.h"
#include "classifier/novelty.h"

namespace patchlex {

class Classifier {
 public:
  // Checks the tensors' shapes.
  Classifier(const SvmOptions& options, int classes, int dimension, Tensors tensors);
  Classifier(Classifier&&) = default;  // A copy would point into the original's tensors.

  // Returns the vector's novelty.
  float Score(std::span<const float> vector, std::span<float> scores) const;

  std::vector<float> Probabilities(std::span<const float> scores) const;

  // "weights" has a row per class, over the dimensions or else over the rows of "support_vectors".
  const Tensors& tensors() const { return tensors_; }

 private:
  Tensors tensors_;
  bool is_linear_;
  NoveltyScorer novelty_;
};

struct TrainedClassifier {
  Classifier classifier;
  double c;
  std::optional<Estimate> estimate;
  int folds;
};

// Calibrates the machines on their held-out scores.
TrainedClassifier FinishClassifier(const SvmOptions& options, Machines machines, int dimension,
                                   const Labelling& labelling);

}  // namespace patchlex
