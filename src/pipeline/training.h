#pragma once

#include "classifier/classifier.h"
#include "pipeline/learning.h"

namespace patchlex {

struct TrainedPipelines {
  std::vector<Encoder> encoders;
  std::vector<TrainedClassifier> classifiers;
};

// An encoder and a classifier per configuration.
TrainedPipelines TrainPipelines(std::span<const Config> configs, const Screened& items,
                                const Context& context);

}  // namespace patchlex
