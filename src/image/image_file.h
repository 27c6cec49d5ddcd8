#pragma once

#include <filesystem>
#include <string_view>

#include "image/image.h"
#include "image/vips_image.h"

namespace patchlex {

// A file whose pixels are to be pulled once, from top to bottom. Throws DataError.
struct ImageFile {
  explicit ImageFile(const std::filesystem::path& path);

  // Lets the decoder skip work, where it can, for an image that will be shrunk to `wanted`.
  void ShrinkOnLoad(Extent wanted);

  // What the decoder holds, if it cannot give the first row before it has them all.
  std::int64_t HeldBytes() const;

  Owned<VipsSource> source;
  std::string_view loader;
  Owned<VipsImage> image;
  Extent extent;    // As stored.
  int orientation;  // EXIF's, from 1 to 8.
};

// Throws a DataError if it has too many pixels.
Extent CheckedExtent(const VipsImage& image);

}  // namespace patchlex
