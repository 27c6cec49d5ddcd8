// How the coder "auto" trains: see classifier/ridge.h for the mathematics.

#pragma once

#include "pipeline/encoder.h"

namespace patchlex {

// Weighs the encoder's blocks by validation, drops those that do not help, and trains on the rest.
// No held-out score comes from weights that its item helped to choose.
Machines ChooseBlocks(const Screened& items, const ClassifierTraining& training,
                      const Context& context, Encoder& encoder);

}  // namespace patchlex
