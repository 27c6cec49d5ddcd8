// Machines for many items, which are validated once, on a sample that is held out.

#pragma once

#include "classifier/streamed_solver.h"

namespace patchlex {

// An order for the items: those to test, then those to train on, and then the rest of the tested
// items' groups. Each part is in random order.
struct HoldOut {
  // Tests at most `most` items.
  HoldOut(const SvmOptions& options, const ClassifierTraining& training, int most);

  std::vector<int> order;
  int tested = 0;
  int trained = 0;
};

// The vectors and the labels are in the order of `hold_out`. Chooses C, unless the options give it.
Machines StreamedMachines(const SvmOptions& options, Loss loss, const VectorStore& vectors,
                          const ClassifierTraining& training, const HoldOut& hold_out,
                          int classes_at_once, const Context& context);

}  // namespace patchlex
