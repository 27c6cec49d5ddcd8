// A large image, classified window by window.

#pragma once

#include <filesystem>
#include <vector>

#include "patchlex/drawing.h"
#include "patchlex/model.h"

namespace patchlex {

struct Window {
  int x;  // Of its top left corner, in the upright image.
  int y;
};

struct ClassMap {
  int image_width = 0;
  int image_height = 0;
  int window_width = 0;
  int window_height = 0;

  // In reading order, side by side. The last row and column are moved in to fit.
  std::vector<Window> windows;

  Matrix<float> scores;  // A row per window.
  std::vector<float> novelties;

  // For Model::ToPrediction().
  Outcome OutcomeOf(int window) const { return {window, scores[window], {}, novelties[window]}; }
};

// Each window gets the scores that a file of just those pixels would. The image is read once, and
// only one row of windows is held.
ClassMap ClassifyWindows(const Model& model, const std::filesystem::path& image, int size,
                         const Context& context = Context());

// The classes over the image, with a legend. Windows under `min_probability` stay grey.
Drawing Draw(const ClassMap& map, const Model& model, const std::filesystem::path& image,
             double min_probability = 0);

}  // namespace patchlex
