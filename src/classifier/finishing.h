// From validated machines to a classifier, and to what is known of it.

#pragma once

#include "classifier/classifier.h"
#include "linalg/vector_store.h"
#include "patchlex/model.h"

namespace patchlex {

constexpr int kWitnessedMistakes = 12;

// How much to find out about a classifier. Each takes more fits, and includes those before it.
enum class Detail { kEstimate, kCurve, kWitness };

struct TrainedClassifier {
  Classifier classifier;
  TrainingSummary summary;
  std::vector<Verdict> verdicts;  // On the held-out items.

  // A classifier fits its own training items, so it cannot show why they were mistaken. This one
  // was trained without the worst mistakes.
  std::optional<Classifier> witness;
  std::vector<Verdict> witnessed;
};

// Fits the machines to all the items, and calibrates them on their held-out scores.
TrainedClassifier FinishClassifier(const SvmOptions& options, Machines machines,
                                   const VectorStore& vectors, const Labelling& labelling,
                                   Detail detail, const Context& context);

}  // namespace patchlex
