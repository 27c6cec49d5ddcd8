#pragma once

#include "classifier/machines.h"

namespace patchlex {

// The accuracy on the folds' test items, after training on an eighth, a quarter and half of each
// class; or on a sixteenth and a quarter, where fits are dear. The codebook is that of all the
// items.
std::vector<CurvePoint> LearningCurve(const Machines& machines, const Labelling& labelling,
                                      bool balanced, const Context& context);

}  // namespace patchlex
