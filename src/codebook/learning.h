#pragma once

#include <cstdint>

#include "patchlex/context.h"
#include "patchlex/matrix.h"

namespace patchlex {

// What a coder's learner works with. It starts from the words that the codebook already has.
struct Learning {
  FloatView sample;  // Training descriptors.
  std::uint64_t seed;
  bool keeps_words;  // The caller supplied the words: learn only the rest.
  const Context& context;
};

}  // namespace patchlex
