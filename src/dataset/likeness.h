// Whether two images are one picture, perhaps saved again or resized, rather than two photographs.

#pragma once

#include <array>

#include "image/image.h"

namespace patchlex {

// Enough of an image to rule out nearly all the others at little cost.
struct Thumbnail {
  static constexpr int kSide = 12;
  static constexpr float kTolerance = 3 / 255.0F;  // Of a copy's mean.

  Thumbnail() = default;
  explicit Thumbnail(FloatView image);

  void Scale(float gain);

  // The root-mean-square difference, or infinity if it is too large for a copy.
  float DistanceTo(const Thumbnail& other) const;

  std::array<float, std::size_t{kSide}* kSide> cells = {};
  float mean = 0;
  float deviation = 0;
};

// Compares every 8×8 block, at a size that both images can fill with detail. A copy has the same
// structure overall, no local change such as a defect, and no noise of its own in flat parts.
bool AreOnePicture(const Picture& a, const Picture& b);

}  // namespace patchlex
