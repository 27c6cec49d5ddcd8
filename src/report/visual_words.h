#pragma once

#include "patchlex/model.h"

namespace patchlex {

struct VisualWord {
  std::string kind;  // Of block.
  int word;
  double evidence;  // Its patches' part of the class's score, per image.
  std::string
      strip;  // A JPEG file of its strongest patch in each image, outlined in its surroundings.
};

// The words whose patches add most to a class's score, in a few of its images.
std::vector<VisualWord> WordsFor(const Model& model, int label, std::span<const Input> images,
                                 int count);

}  // namespace patchlex
