// What a job found, as the page needs it.

#pragma once

#include <optional>

#include "classifier/classifier.h"
#include "patchlex/evaluation.h"
#include "patchlex/model.h"

namespace patchlex {

struct Mistake {
  Verdict verdict;
  std::string heat_map;  // Of the class that was predicted, as a JPEG file.
};

// Of one pipeline.
struct Findings {
  // Keeps the most confident of the old mistakes and these, which `model` has not been trained on.
  void AddMistakes(const Model& model, const Dataset& dataset, std::span<const Verdict> more,
                   const Context& context);

  std::optional<Model> model;  // Whose words and options are shown.
  Estimate estimate;
  std::string basis;  // What the estimate is measured on.
  std::vector<Verdict> verdicts;
  std::vector<Mistake> mistakes;
  std::vector<CurvePoint> curve;
};

// The items that were mistaken every time, with next to no probability for their label.
std::vector<Verdict> LikelyWrongLabels(std::span<const Verdict> verdicts);

}  // namespace patchlex
