#pragma once

#include "pipeline/encoder.h"

namespace patchlex {

// One encoder per configuration, with all the blocks that it plans. Each stage is learnt once for
// the blocks that agree up to it. Under "auto", a block that these inputs cannot fill is left out.
std::vector<Encoder> LearnEncoders(std::span<const Config> configs, std::span<const Input> inputs,
                                   Surveys surveys, const Context& context);

// What a block has learnt, as the bytes of a safetensors file.
std::string LearntBytes(const Block& block);

}  // namespace patchlex
