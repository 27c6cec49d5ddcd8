// Which patches decided: a class's score, taken apart exactly.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "patchlex/drawing.h"
#include "patchlex/model.h"

namespace patchlex {

// A patch's part of a score: positive for the class, negative against it.
struct Evidence {
  // The centre and the side, in pixels of the upright file. For an input of descriptors, the
  // descriptor's position, and 0.
  float x;
  float y;
  float size;
  float value;
  int kind;  // In Explanation::kinds.
  int word;  // The strongest in its code, or −1 if that is empty.
};

struct Explanation {
  Prediction prediction;
  std::string label;  // The class that is explained.
  float probability = 0;

  // The bias and the patches' values add up to the score.
  float score = 0;
  float bias = 0;
  std::vector<Evidence> patches;
  std::vector<std::string> kinds;  // Of block. Each kind has its own patches and words.

  // Each value spread over its patch, on the image as the model scales it: with the bias, this too
  // adds up to the score. Empty for an input of descriptors.
  Matrix<float> heat;
};

// Of the predicted class, unless `label` names another.
Explanation Explain(const Model& model, const Input& input,
                    const std::optional<std::string>& label = {});

// The heat over the image, with a title and a legend.
Drawing Draw(const Explanation& explanation, const Model& model, const Input& input);

}  // namespace patchlex
