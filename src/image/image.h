// Files and pixel arrays to upright images, with black at 0 and white at 1.

#pragma once

#include <filesystem>
#include <vector>

#include "core/option_table.h"
#include "patchlex/error.h"
#include "patchlex/input.h"

namespace patchlex {

using Image = Matrix<float>;

struct ImageOptions {
  int max_side = 300;
  int min_side = 0;
  float white_level = 0;
  bool colour = false;

  bool checks_range = true;  // Whether floats must fit the white level.

  void Declare(OptionTable& table) {
    table.Add("max_side", max_side, {16, 4096},
              "Larger images are shrunk until their longer side has this many pixels.");
    table.Add("min_side", min_side, {0, 4096},
              "Smaller images are enlarged until their longer side has this many pixels.");
    table.Add("white_level", white_level, {0, 1e12},
              "The sample value of white, such as 4095 for 12-bit data in 16-bit files. 0 takes it "
              "from the training images.");
    table.Add(
        "colour", colour,
        "Keep colour, for the descriptors that use it. Training on grey images turns it off.");
  }
};

struct Extent {
  int width = 0;
  int height = 0;
};

// How a file or an array holds its samples, which decides whether a white level applies.
enum class Depth { kBytes, kShorts, kFloats };

struct Picture {
  // Luma. Then red − luma and blue − luma, if the options keep colour and the source has it.
  std::vector<Image> planes;
  Extent original;  // Upright.
  Depth depth = Depth::kBytes;

  const Image& grey() const { return planes[0]; }
};

constexpr std::int64_t kMaxPixels = 500'000'000;

// Within max_side. A picture may then be enlarged, which adds no detail.
Extent ShrunkExtent(Extent original, const ImageOptions& options);

// The same, and enlarged to min_side.
Extent ScaledExtent(Extent original, const ImageOptions& options);

// Throws a FileError that names the file.
void ReadImage(const std::filesystem::path& path, const ImageOptions& options, Picture& picture);

[[noreturn]] void FailToRead(const std::filesystem::path& path, const DataError& cause);

// Throws a DataError.
void ConvertImage(const PixelView& pixels, const ImageOptions& options, Picture& picture);

// The bytes of a file. `format` is an extension, perhaps with libvips' options: ".jpg[Q=60]".
std::string CompressImage(const PixelView& pixels, const std::string& format);

// In the format that the extension names. Replaces the file whole, or not at all.
void WriteImage(const PixelView& pixels, const std::filesystem::path& path);

// Whether a file's name says that it is an image.
bool HasImageExtension(const std::filesystem::path& path);

}  // namespace patchlex
