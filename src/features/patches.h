// From a picture to the descriptors of all its patches.

#pragma once

#include "features/bin_means.h"
#include "features/dense_sift.h"

namespace patchlex {

struct Patches {
  // Under the mirror symmetry, x runs from the image's sides, at 0, to its middle, at 1.
  Descriptors descriptors;

  Matrix<float> centres;  // Where the patches really are, as (x, y) from 0 to 1.
  std::vector<PatchGrid> grids;
  Extent extent;    // Of the picture,
  Extent original;  // and of its source.
};

int DescriptorDimension(const ImageOptions& image, const SiftOptions& options);

// Keeps its buffers from one image to the next.
class PatchDescriber {
 public:
  // Scales that do not fit in the picture are left out, so there may be no patches.
  void Describe(const Picture& picture, const ImageOptions& image, const SiftOptions& options,
                Patches& patches);

 private:
  DenseSift sift_;
  BinMeans means_;
};

}  // namespace patchlex
