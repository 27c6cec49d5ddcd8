// Where an image's patches lie, and what is measured in them. A patch is 4×4 bins.

#pragma once

#include <vector>

#include "core/option_table.h"
#include "image/image.h"
#include "kernels/sift.h"

namespace patchlex {

struct SiftOptions {
  enum class Content { kGradients, kPixels, kColour };
  enum class Symmetry { kNone, kMirror, kTurns };

  std::vector<int> bin_sizes = {4};
  int step = 4;
  Content content = Content::kGradients;
  Symmetry symmetry = Symmetry::kNone;
  float contrast = 0.02F;
  bool root = false;

  void Declare(OptionTable& table) {
    table.Add("bin_sizes", bin_sizes, {1, 64},
              "Pixels per spatial bin, one number per scale. A patch is four bins wide.");
    table.Add("step", step, {1, 256}, "Pixels between neighbouring patches.");
    table.AddChoice(
        "content", content, {"gradients", "pixels", "colour"},
        "What a bin holds. gradients is SIFT. pixels is its brightness, relative to the "
        "patch. colour is the mean and deviation of its brightness and colour.");
    table.AddChoice("symmetry", symmetry, {"none", "mirror", "turns"},
                    "What should not matter. mirror folds the right half of the image onto the "
                    "left. turns gives the patches all eight turns and flips, in rotation.");
    table.Add("contrast", contrast, {0, 1},
              "A patch of lower contrast gets a shorter descriptor, in proportion.");
    table.Add("root", root, "RootSIFT: scale to a sum of 1, then take square roots.");
  }

  void Validate() const;

  // Throws a DataError unless an image of this size has room for a patch, and not too many.
  void CheckFits(Extent extent) const;
};

constexpr int kBins = kernels::kBinsPerSide * kernels::kBinsPerSide;
constexpr int kMaxDescriptors = 2'000'000;

// From the first bin's centre to the last one's, inclusive.
constexpr int PatchSpan(int bin) { return (kernels::kBinsPerSide - 1) * bin + 1; }

// The patches of one scale. Bin (i, j) of patch (x, y) is centred on (x·step + i·bin, y·step +
// j·bin).
struct PatchGrid {
  PatchGrid(Extent extent, int bin, int step)
      : bin(bin), step(step), rows(Along(extent.height)), cols(Along(extent.width)) {}

  int size() const { return rows * cols; }

  int bin;
  int step;
  int rows;
  int cols;

 private:
  int Along(int side) const {
    return side < PatchSpan(bin) ? 0 : (side - PatchSpan(bin)) / step + 1;
  }
};

// The scales that fit in the image. Throws a DataError if they have too many patches.
std::vector<PatchGrid> PatchGrids(Extent extent, const SiftOptions& options);

}  // namespace patchlex
