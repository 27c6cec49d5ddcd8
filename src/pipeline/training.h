#pragma once

#include "classifier/finishing.h"
#include "pipeline/encoder.h"

namespace patchlex {

struct TrainedPipelines {
  // Moves one of them out.
  Model TakeModel(int index, const Dataset& dataset);

  std::vector<Encoder> encoders;
  std::vector<TrainedClassifier> classifiers;
};

struct TrainingExtras {
  const Model* codebook = nullptr;  // Whose blocks to use, in place of learning any.
  Detail detail = Detail::kCurve;
};

// An encoder and a classifier per configuration.
TrainedPipelines TrainPipelines(std::span<const Config> configs, const Screened& screened,
                                const Context& context, const TrainingExtras& extras = {});

}  // namespace patchlex
