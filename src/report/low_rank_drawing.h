#pragma once

#include "patchlex/low_rank_figure.h"
#include "report/canvas.h"

namespace patchlex {

constexpr int kFigurePanelSide = 400;

// `picture` fits a panel. `regions` has the region of each pixel, at any scale.
Drawing DrawLowRankFigure(const LowRankFigure& figure, const Picture& picture,
                          MatrixView<const int> regions);

}  // namespace patchlex
