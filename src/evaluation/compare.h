#pragma once

#include "classifier/classifier.h"
#include "patchlex/evaluation.h"
#include "patchlex/model.h"

namespace patchlex {

// Hears of each candidate's model for each split, and of its verdicts on the screened items.
using SplitObserver =
    std::function<void(int candidate, const Model& model, std::span<const Verdict> verdicts)>;

std::vector<Evaluation> Compare(const Screened& screened, std::span<const Options> candidates,
                                const SplitPlan& plan, const Context& context,
                                const SplitObserver& observer);

}  // namespace patchlex
