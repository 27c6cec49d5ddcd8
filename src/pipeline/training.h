#pragma once

#include <span>
#include <vector>

#include "pipeline/encoder.h"

namespace patchlex {

// One encoder per configuration. Each stage is learnt once for consecutive configurations that
// agree up to it. Every input is read before any learning, and all the bad ones are listed.
std::vector<Encoder> LearnEncoders(std::span<const Config> configs, std::span<const Input> inputs,
                                   const Context& context);

// For each encoder, a row per input.
std::vector<Matrix<float>> EncodeInputs(std::span<const Encoder> encoders,
                                        std::span<const Input> inputs, const Context& context);

}  // namespace patchlex
