#pragma once

#include <functional>

#include "pipeline/encoder.h"

namespace patchlex {

// One encoder per configuration, with all the blocks that it plans. Each stage is learnt once for
// the blocks that agree up to it. Under "auto", a block that these inputs cannot fill is left out.
std::vector<Encoder> LearnEncoders(std::span<const Config> configs, const Screened& items,
                                   const Context& context);

// Calls take(item, worker), from any thread, once the worker holds the item's vectors. `surveys`
// may be empty. Returns, for each encoder, the time that it would have taken alone on one thread.
std::vector<double> EncodeEach(std::string_view stage, std::span<const Encoder> encoders,
                               std::span<const Input> inputs, Surveys surveys,
                               const Context& context,
                               const std::function<void(int, const EncodingWorker&)>& take);

// For each encoder, a row per input.
std::vector<Matrix<float>> EncodeInputs(std::span<const Encoder> encoders,
                                        std::span<const Input> inputs, Surveys surveys,
                                        const Context& context);

}  // namespace patchlex
