#pragma once

#include "report/canvas.h"

namespace patchlex {

// Evidence in colour over a grey image, on a scale that is the same for and against.
class HeatMap {
 public:
  explicit HeatMap(FloatView heat);

  void Paint(const Picture& picture, const Box& box, Canvas& canvas) const;
  void PaintLegend(const Box& bar, Canvas& canvas) const;

 private:
  Image heat_;
  float limit_;  // The heat of a pixel in full colour.
};

}  // namespace patchlex
