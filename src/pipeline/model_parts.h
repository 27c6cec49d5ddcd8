#pragma once

#include <optional>

#include "classifier/classifier.h"
#include "patchlex/model.h"
#include "pipeline/encoder.h"

namespace patchlex {

struct Model::Parts {
  Encoder encoder;
  std::vector<std::string> classes;
  std::optional<Classifier> classifier;  // Present if there are classes.
  TrainingSummary summary;
  std::string label_type = "text";
};

}  // namespace patchlex
