#pragma once

#include <functional>

#include "image/image.h"
#include "patchlex/context.h"

namespace patchlex {

// Square windows side by side, in reading order. The last row and column are moved in to fit.
struct WindowGrid {
  WindowGrid(Extent image, int size);

  int Left(int col) const { return std::min(col * window.width, image.width - window.width); }
  int Top(int row) const { return std::min(row * window.height, image.height - window.height); }

  Extent image;   // Upright.
  Extent window;  // At most the image.
  int rows;
  int cols;
};

// Reads a file once, holding only one row of windows. start(grid) comes first. Then, from any
// thread, use(window, worker, picture) gets what ReadImage() would make of a file of that window.
void ForEachWindow(const std::filesystem::path& path, int size, const ImageOptions& options,
                   const Context& context, const std::function<void(const WindowGrid&)>& start,
                   const std::function<void(int window, int worker, const Picture&)>& use);

}  // namespace patchlex
