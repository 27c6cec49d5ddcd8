#pragma once

#include "classifier/machines.h"
#include "classifier/svm.h"

namespace patchlex {

// The task of telling `label` from the other classes, on the given items alone.
SvmTask OneAgainstRest(const SvmOptions& options, const ClassifierTraining& training,
                       std::span<const int> items, int label, double c);

// Chooses C, unless the options give it.
std::pair<double, HeldOut> CrossValidate(const SvmSolver& solver, const SvmOptions& options,
                                         const ClassifierTraining& training,
                                         const Context& context);

}  // namespace patchlex
