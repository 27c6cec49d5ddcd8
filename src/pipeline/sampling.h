#pragma once

#include "pipeline/survey.h"

namespace patchlex {

// An equal, random share of each input's descriptors. Throws one error that lists the bad inputs.
Descriptors SampleDescriptors(const Config& config, const Screened& items, const Context& context);

}  // namespace patchlex
