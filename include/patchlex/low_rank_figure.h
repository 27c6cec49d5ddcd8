// What low-rank sparse coding rests on, seen in the user's own images.

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "patchlex/drawing.h"
#include "patchlex/model.h"

namespace patchlex {

// A rank is the number of singular values that hold 99% of a matrix's squared sum.
struct LowRankFigure {
  std::vector<int> image_ranks;   // Of each image's descriptors.
  std::vector<int> region_ranks;  // Of each region's, in all the images.
  std::vector<int> region_sizes;

  // One region of the first image: its descriptors, and their codes on the same words.
  struct Panel {
    Matrix<float> values;  // A row per descriptor. Codes have the words that either coder uses.
    int rank = 0;
    int columns_used = 0;
  };
  int region = 0;
  Panel descriptors;
  Panel sparse;
  Panel lrsc;

  // The model's own, unless it has no plain codebook: then they are learnt on the first image.
  int words = 0;
  bool has_models_words = false;

  Drawing drawing;
};

// `region` counts from 0 in reading order; by default it is the one at the image's centre.
LowRankFigure MakeLowRankFigure(const Model& model, std::span<const Input> images,
                                std::optional<int> region = {}, const Context& context = Context());

}  // namespace patchlex
