#pragma once

#include "image/image.h"
#include "image/vips_image.h"

namespace patchlex {

// Converts, scales and turns upright an image that stands for one of the size `stored`. Pulls the
// pixels on this thread: libvips' own thread pool would hang a forked child.
void PullPicture(Owned<VipsImage> source, Extent stored, int orientation,
                 const ImageOptions& options, Picture& picture);

// What an EXIF orientation does to the stored image, in this order, to make it upright.
struct Turn {
  explicit Turn(int orientation)
      : transposes(orientation >= 5),
        flips_x((orientation - 1) % 4 == 1 || (orientation - 1) % 4 == 2),
        flips_y((orientation - 1) % 4 >= 2) {}

  Extent Apply(Extent extent) const {
    return transposes ? Extent{extent.height, extent.width} : extent;
  }

  bool transposes;
  bool flips_x;
  bool flips_y;
};

}  // namespace patchlex
