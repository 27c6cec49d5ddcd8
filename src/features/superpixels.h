// SLIC superpixels (Achanta et al.): k-means on pixels, from a regular grid, under the distance
//
//   (intensity_scale · Δintensity)² + (regularizer / size²) · Δposition²,
//
// in which each centre sees only the pixels within `size` of it.

#pragma once

#include "core/option_table.h"
#include "patchlex/matrix.h"

namespace patchlex {

struct SuperpixelOptions {
  int size = 30;
  int min_pixels = 100;
  float regularizer = 1;
  float intensity_scale = 4;
  float smoothing = 1;
  int iterations = 6;

  void Declare(OptionTable& table) {
    table.Add("size", size, {4, 1024}, "The side of a typical region, in pixels.");
    table.Add("min_pixels", min_pixels, {0, 1e6},
              "A smaller region joins its most similar neighbour.");
    table.Add("regularizer", regularizer, {1e-6, 1e6}, "Higher values give squarer regions.");
    table.Add("intensity_scale", intensity_scale, {1e-3, 1e3},
              "The distance from black to white. Higher values follow fainter edges.");
    table.Add("smoothing", smoothing, {0, 16},
              "The σ of a blur, in pixels, that keeps fine texture from fraying the regions.");
    table.Add("iterations", iterations, {1, 1000}, "Rounds of k-means.");
  }
};

// Keeps its buffers from one image to the next.
class Superpixels {
 public:
  // Each pixel's region. Regions are connected, and numbered from 0 in reading order. The view
  // lasts until the next call.
  MatrixView<const int> Segment(FloatView image, const SuperpixelOptions& options);

 private:
  Matrix<float> smooth_;
  Matrix<float> distances_;
  Matrix<int> labels_;
};

}  // namespace patchlex
