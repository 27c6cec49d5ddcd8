#pragma once

#include "classifier/classifier.h"
#include "classifier/svm.h"

namespace patchlex {

// The task of telling `label` from the other classes, on the given items alone.
SvmTask OneAgainstRest(const SvmOptions& options, const ClassifierTraining& training,
                       std::span<const int> items, int label, double c);

struct Validation {
  double c;
  std::optional<double> estimate;
  int folds;
};

// Chooses C, unless the options give it, and estimates balanced accuracy. Each fold is scored with
// the C that the other folds favour, so the estimate does not profit from the choice.
Validation CrossValidate(const SvmSolver& solver, const SvmOptions& options,
                         const ClassifierTraining& training, const Context& context);

}  // namespace patchlex
