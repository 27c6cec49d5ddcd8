#include "features/patch_grid.h"

#include "core/fail.h"

namespace patchlex {

void SiftOptions::Validate() const {
  if (bin_sizes.empty() || bin_sizes.size() > 16) {
    Fail<OptionError>("sift.bin_sizes must have from 1 to 16 numbers, got {}", bin_sizes.size());
  }
}

void SiftOptions::CheckFits(Extent extent) const {
  if (!PatchGrids(extent, *this).empty()) return;
  Fail<DataError>(
      "too small: within image.max_side it has {0}x{1} pixels, and one patch needs {2}x{2}",
      extent.width, extent.height, PatchSpan(std::ranges::min(bin_sizes)));
}

std::vector<PatchGrid> PatchGrids(Extent extent, const SiftOptions& options) {
  std::vector<PatchGrid> grids;
  int count = 0;
  for (const int bin : options.bin_sizes) {
    const PatchGrid grid(extent, bin, options.step);
    if (grid.size() > 0) grids.push_back(grid);
    count += grid.size();
  }
  if (count > kMaxDescriptors) {
    Fail<DataError>("it would have {} descriptors, and the limit is {}: raise sift.step", count,
                    kMaxDescriptors);
  }
  return grids;
}

}  // namespace patchlex
