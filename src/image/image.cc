#include "image/image.h"

#include <array>
#include <cmath>
#include <optional>

#include "core/fail.h"
#include "core/files.h"
#include "core/reservation.h"
#include "core/text.h"
#include "image/image_file.h"
#include "image/pull.h"
#include "patchlex/output_file.h"

namespace patchlex {
namespace {

constexpr std::array<std::string_view, 17> kExtensions = {
    ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif",  ".tiff", ".webp", ".gif",
    ".pbm", ".pgm",  ".ppm", ".pnm",  ".bmp", ".heic", ".heif", ".avif"};

// The extent whose longer side is from `least` to `most`.
Extent Fit(Extent extent, int least, int most) {
  const int side = std::max(extent.width, extent.height);
  const double scale = static_cast<double>(std::min(std::max(side, least), most)) / side;
  const auto scaled = [=](int length) {
    return std::max(1, static_cast<int>(std::lround(length * scale)));
  };
  return {scaled(extent.width), scaled(extent.height)};
}

Owned<VipsImage> Wrap(const PixelView& pixels) {
  constexpr std::array kFormats = {VIPS_FORMAT_UCHAR, VIPS_FORMAT_USHORT, VIPS_FORMAT_FLOAT,
                                   VIPS_FORMAT_DOUBLE};
  const VipsBandFormat format = kFormats[static_cast<int>(pixels.type)];
  const std::size_t size =
      vips_format_sizeof(format) * pixels.width * pixels.height * pixels.channels;
  Owned<VipsImage> image(vips_image_new_from_memory(pixels.data, size, pixels.width, pixels.height,
                                                    pixels.channels, format));
  if (!image) FailWithVipsError();
  return image;
}

}  // namespace

Extent ShrunkExtent(Extent original, const ImageOptions& options) {
  return Fit(original, 0, options.max_side);
}

Extent ScaledExtent(Extent original, const ImageOptions& options) {
  return Fit(original, options.min_side, options.max_side);
}

void ReadImage(const std::filesystem::path& path, const ImageOptions& options, Picture& picture) {
  CheckIsFile(path);
  try {
    RunVips([&] {
      std::optional<Reservation> room;
      ImageFile file(path);
      room.emplace(file.HeldBytes());
      file.ShrinkOnLoad(ShrunkExtent(file.extent, options));
      PullPicture(std::move(file.image), file.extent, file.orientation, options, picture);
    });
  } catch (const DataError& error) {
    FailToRead(path, error);
  }
}

void FailToRead(const std::filesystem::path& path, const DataError& cause) {
  Fail<FileError>("{}: cannot read the image: {}", path.string(), cause.what());
}

void ConvertImage(const PixelView& pixels, const ImageOptions& options, Picture& picture) {
  if (pixels.width < 1 || pixels.height < 1 || pixels.channels < 1) {
    Fail<DataError>("too small: it has no pixels");
  }
  RunVips([&] {
    Owned<VipsImage> wrapped = Wrap(pixels);
    const Extent extent = CheckedExtent(*wrapped);
    PullPicture(std::move(wrapped), extent, 1, options, picture);
  });
}

std::string CompressImage(const PixelView& pixels, const std::string& format) {
  void* bytes = nullptr;
  std::size_t size = 0;
  RunVips([&] {
    if (vips_image_write_to_buffer(Wrap(pixels).get(), format.c_str(), &bytes, &size, nullptr) != 0)
      FailWithVipsError();
  });
  const std::unique_ptr<void, decltype(&g_free)> owned(bytes, g_free);
  return {static_cast<const char*>(bytes), size};
}

void WriteImage(const PixelView& pixels, const std::filesystem::path& path) {
  try {
    OutputFile file(path);
    file.Write(CompressImage(pixels, Lowercase(path.extension().string())));
    file.Commit();
  } catch (const DataError& error) {
    Fail<FileError>("cannot write {}: {}", path.string(), error.what());
  }
}

bool HasImageExtension(const std::filesystem::path& path) {
  return std::ranges::count(kExtensions, Lowercase(path.extension().string())) > 0;
}

}  // namespace patchlex
