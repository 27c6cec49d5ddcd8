#pragma once

#include "image/image.h"
#include "image/vips_image.h"

namespace patchlex {

// Replaces `image` by the planes of a Picture, as floating-point bands that are computed as its
// rows are pulled. Transparent pixels are laid on white.
Depth ConvertToLuma(Owned<VipsImage>& image, const ImageOptions& options);

}  // namespace patchlex
