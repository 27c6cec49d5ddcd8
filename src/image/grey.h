#pragma once

#include "image/vips_image.h"

namespace patchlex {

// Replaces `image` by its luma, in floating point, computed as its rows are pulled. Transparent
// pixels are laid on white. `white_level` is as in ImageOptions.
void ConvertToGrey(Owned<VipsImage>& image, float white_level);

}  // namespace patchlex
