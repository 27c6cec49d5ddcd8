#pragma once

#include <span>

#include "pipeline/config.h"

namespace patchlex {

// An equal, random share of each input's descriptors. Throws one error that lists the bad inputs.
Descriptors SampleDescriptors(const Config& config, std::span<const Input> inputs,
                              const Context& context);

}  // namespace patchlex
