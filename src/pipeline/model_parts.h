#pragma once

#include <optional>

#include "classifier/classifier.h"
#include "patchlex/model.h"
#include "pipeline/encoder.h"

namespace patchlex {

struct Model::Parts {
  const Classifier& ClassifierOrFail() const {
    if (!classifier) Fail<DataError>("the model only encodes: it was trained without labels");
    return *classifier;
  }

  Encoder encoder;
  std::vector<std::string> classes;
  std::optional<Classifier> classifier;  // Present if there are classes.
  TrainingSummary summary;
  std::string label_type = "text";
};

inline Model EncodingModel(Encoder encoder, int items) {
  return Model(std::make_shared<Model::Parts>(
      Model::Parts{std::move(encoder), {}, {}, {.items = items, .estimate = {}}}));
}

// What Model::Test() counts.
std::vector<Verdict> TestItems(const Model& model, const Dataset& dataset, const Context& context,
                               const OutcomeHandler& on_error);

}  // namespace patchlex
