// Files and pixel arrays to upright grey images, with black at 0 and white at 1.

#pragma once

#include <filesystem>

#include "core/option_table.h"
#include "patchlex/input.h"

namespace patchlex {

using Image = Matrix<float>;

struct ImageOptions {
  int max_side = 300;
  float white_level = 0;

  void Declare(OptionTable& table) {
    table.Add("max_side", max_side, {16, 4096},
              "Larger images are shrunk until their longer side has this many pixels.");
    table.Add("white_level", white_level, {0, 1e12},
              "The sample value of white, such as 4095 for 12-bit data in 16-bit files. 0 means "
              "255, 65535 or 1.0, for 8-bit, 16-bit and floating-point samples.");
  }
};

constexpr std::int64_t kMaxPixels = 500'000'000;

// Throws a FileError that names the file.
void ReadImage(const std::filesystem::path& path, const ImageOptions& options, Image& image);

// Throws a DataError.
void ConvertImage(const PixelView& pixels, const ImageOptions& options, Image& image);

// In the format that the extension names.
void WriteImage(const PixelView& pixels, const std::filesystem::path& path);

// Whether a file's name says that it is an image.
bool HasImageExtension(const std::filesystem::path& path);

}  // namespace patchlex
