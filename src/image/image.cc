#include "image/image.h"

#include <array>
#include <bit>
#include <cmath>
#include <mutex>
#include <shared_mutex>

#include "core/fail.h"
#include "core/files.h"
#include "core/numeric.h"
#include "core/text.h"
#include "image/luma.h"
#include "image/pnm.h"
#include "image/tiff.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

// Raster formats only: left to itself, libvips also runs PDF, SVG and ImageMagick's readers.
constexpr std::array<std::string_view, 7> kLoaders = {
    "jpegload_source", "pngload_source", "tiffload_source", "webpload_source",
    "gifload_source",  "ppmload_source", "heifload_source"};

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

Extent CheckedExtent(const VipsImage& image) {
  if (std::int64_t{image.Xsize} * image.Ysize > kMaxPixels) {
    Fail<DataError>("it has {}x{} pixels; the limit is {} million", image.Xsize, image.Ysize,
                    kMaxPixels / 1'000'000);
  }
  return {image.Xsize, image.Ysize};
}

// Opens an image to be pulled from top to bottom. `arguments` are name-value pairs.
template <typename... Arguments>
Owned<VipsImage> Load(std::string_view loader, Arguments... arguments) {
  const Owned<VipsOperation> operation(vips_operation_new(loader.data()));
  if (!operation) FailWithVipsError();
  g_object_set(operation.get(), "access", VIPS_ACCESS_SEQUENTIAL, "fail_on", VIPS_FAIL_ON_ERROR,
               arguments..., nullptr);
  const bool is_open = vips_object_build(VIPS_OBJECT(operation.get())) == 0;
  VipsImage* image = nullptr;
  if (is_open) g_object_get(operation.get(), "out", &image, nullptr);
  vips_object_unref_outputs(VIPS_OBJECT(operation.get()));
  if (!is_open) FailWithVipsError();
  // A loader without this flag, such as WebP's, would be drained into memory by the thread pool.
  VipsForeignFlags& flags = VIPS_FOREIGN_LOAD(operation.get())->flags;
  flags = static_cast<VipsForeignFlags>(flags | VIPS_FOREIGN_SEQUENTIAL);
  return Owned<VipsImage>(image);
}

Owned<VipsImage> LoadBmp(VipsSource* source) {
  const auto* magic = reinterpret_cast<const char*>(vips_source_sniff(source, 2));
  if (magic == nullptr || std::string_view(magic, 2) != "BM") {
    Fail<DataError>("it is not a JPEG, PNG, TIFF, WebP, GIF, PNM, HEIC or BMP image");
  }
  const std::unique_ptr<VipsBlob, void (*)(VipsBlob*)> blob(
      vips_source_map_blob(source), [](VipsBlob* owned) { vips_area_unref(VIPS_AREA(owned)); });
  if (!blob) FailWithVipsError();
  return Load("magickload_buffer", "buffer", blob.get());
}

// Floats have no white of their own, so one that is far off is refused rather than guessed.
void CheckRange(const Image& luma, float white_level) {
  const float low = kernels::Min(luma.values());
  const float high = kernels::Max(luma.values());
  const float white = white_level > 0 ? white_level : 1;
  if (white_level > 0 ? white >= 255 && high > 0 && high * white < 1.01F
                      : low < -0.5F || high > 2) {
    Fail<DataError>(
        "its samples run from {:.4g} to {:.4g}, but white is taken as {:g}: scale it, or set "
        "image.white_level",
        low * white, high * white, white);
  }
}

// Pulls pixels on this thread: libvips' own thread pool would hang a forked child.
void Pull(Owned<VipsImage> source, const ImageOptions& options, Picture& picture) {
  picture.depth = ConvertToLuma(source, options);
  const Extent extent = Fit(picture.original, options.min_side, options.max_side);
  if (extent.width != source->Xsize || extent.height != source->Ysize) {
    Apply(source, vips_resize, static_cast<double>(extent.width) / source->Xsize, "vscale",
          static_cast<double>(extent.height) / source->Ysize, "kernel", VIPS_KERNEL_LINEAR);
  }
  constexpr int kStrip = 16;
  const int width = source->Xsize;
  const int bands = source->Bands;
  picture.planes.resize(bands);
  for (Image& plane : picture.planes) plane.Resize(source->Ysize, width);
  const Owned<VipsRegion> region(vips_region_new(source.get()));
  for (int top = 0; top < source->Ysize; top += kStrip) {
    const VipsRect strip{0, top, width, std::min(kStrip, source->Ysize - top)};
    if (vips_region_prepare(region.get(), &strip) != 0) FailWithVipsError();
    for (int y = top; y < top + strip.height; ++y) {
      const auto* row = reinterpret_cast<const float*>(VIPS_REGION_ADDR(region.get(), 0, y));
      for (int band = 0; band < bands; ++band) {
        const std::span<float> out = picture.planes[band][y];
        for (int x = 0; x < width; ++x) out[x] = row[x * bands + band];
      }
    }
  }
  if (picture.depth == Depth::kFloats && options.checks_range)
    CheckRange(picture.grey(), options.white_level);
}

// EXIF orientations 1 to 8. Done here because libvips can turn only images that it holds whole.
void TurnUpright(int orientation, Image& image) {
  if (orientation >= 5) {
    Image transposed(image.cols(), image.rows());
    Transpose(image, transposed);
    image = std::move(transposed);
  }
  const int turn = (orientation - 1) % 4;  // Nothing, left-right, both ways, or top-bottom.
  if (turn >= 2) std::ranges::reverse(image.values());
  for (int y = 0; turn % 2 == 1 && y < image.rows(); ++y) std::ranges::reverse(image[y]);
}

void Decode(const std::filesystem::path& path, const ImageOptions& options, Picture& picture) {
  const Owned<VipsSource> source(vips_source_new_from_file(path.c_str()));
  if (!source) FailWithVipsError();
  const auto* loader = std::ranges::find_if(kLoaders, [&](std::string_view name) {
    return vips_foreign_is_a_source(name.data(), source.get()) == TRUE;
  });
  Owned<VipsImage> loaded =
      loader == kLoaders.end() ? LoadBmp(source.get()) : Load(*loader, "source", source.get());
  const std::string_view format = loader == kLoaders.end() ? "bmp" : *loader;
  if (const int pages = vips_image_get_n_pages(loaded.get());
      pages > 1 && format.starts_with("tiff")) {
    Fail<DataError>("it has {} pages; save each as a file of its own", pages);
  }

  if (format.starts_with("tiff") && IsRawYCbCrTiff(path))
    Fail<DataError>("it is a YCbCr TIFF without JPEG compression; save it as RGB");

  picture.original = CheckedExtent(*loaded);
  const Extent extent = ShrunkExtent(picture.original, options);
  if (format.starts_with("ppm") && IsTruncatedPnm(path, loaded->Xsize, loaded->Ysize)) {
    Fail<DataError>("it is cut short");
  }
  // JPEG can skip most of its work at 1/2, 1/4 or 1/8 size. A last factor of 2 is left to the
  // resampler, which aliases less; at 1/8, which gives plain block means, 1.5 is enough.
  const unsigned ratio = std::min(loaded->Xsize / extent.width, loaded->Ysize / extent.height);
  if (ratio >= 4 && format.starts_with("jpeg")) {
    loaded =
        Load(format, "source", source.get(), "shrink", ratio >= 12 ? 8 : std::bit_floor(ratio / 2));
  }
  const int orientation = vips_image_get_orientation(loaded.get());
  Pull(std::move(loaded), options, picture);
  for (Image& plane : picture.planes) TurnUpright(orientation, plane);
  if (orientation >= 5) std::swap(picture.original.width, picture.original.height);
}

// All threads share libvips' error log. So a failed job is repeated alone, for its own message.
template <typename Job>
void RunVips(const Job& job) {
  static std::shared_mutex log_mutex;
  StartVips();
  try {
    const std::shared_lock shared(log_mutex);
    job();
  } catch (const VipsError&) {
    const std::unique_lock alone(log_mutex);
    vips_error_clear();
    job();
  }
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

void ReadImage(const std::filesystem::path& path, const ImageOptions& options, Picture& picture) {
  CheckIsFile(path);
  try {
    RunVips([&] { Decode(path, options, picture); });
  } catch (const DataError& error) {
    Fail<FileError>("{}: cannot read the image: {}", path.string(), error.what());
  }
}

void ConvertImage(const PixelView& pixels, const ImageOptions& options, Picture& picture) {
  if (pixels.width < 1 || pixels.height < 1 || pixels.channels < 1) {
    Fail<DataError>("too small: it has no pixels");
  }
  RunVips([&] {
    Owned<VipsImage> wrapped = Wrap(pixels);
    picture.original = CheckedExtent(*wrapped);
    Pull(std::move(wrapped), options, picture);
  });
}

void WriteImage(const PixelView& pixels, const std::filesystem::path& path) {
  try {
    RunVips([&] {
      if (vips_image_write_to_file(Wrap(pixels).get(), path.c_str(), nullptr) != 0)
        FailWithVipsError();
    });
  } catch (const DataError& error) {
    Fail<FileError>("cannot write {}: {}", path.string(), error.what());
  }
}

bool HasImageExtension(const std::filesystem::path& path) {
  return std::ranges::count(kExtensions, Lowercase(path.extension().string())) > 0;
}

}  // namespace patchlex
