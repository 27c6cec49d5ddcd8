#include "image/image_file.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/fail.h"
#include "image/pnm.h"
#include "image/tiff.h"

namespace patchlex {
namespace {

// Raster formats only: left to itself, libvips also runs PDF, SVG and ImageMagick's readers.
constexpr std::array<std::string_view, 7> kLoaders = {
    "jpegload_source", "pngload_source", "tiffload_source", "webpload_source",
    "gifload_source",  "ppmload_source", "heifload_source"};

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

}  // namespace

ImageFile::ImageFile(const std::filesystem::path& path)
    : source(vips_source_new_from_file(path.c_str())) {
  if (!source) FailWithVipsError();
  const auto* found = std::ranges::find_if(kLoaders, [&](std::string_view name) {
    return vips_foreign_is_a_source(name.data(), source.get()) == TRUE;
  });
  loader = found == kLoaders.end() ? "bmp" : *found;
  image = found == kLoaders.end() ? LoadBmp(source.get()) : Load(loader, "source", source.get());
  if (const int pages = vips_image_get_n_pages(image.get());
      pages > 1 && loader.starts_with("tiff"))
    Fail<DataError>("it has {} pages; save each as a file of its own", pages);
  if (loader.starts_with("tiff") && IsRawYCbCrTiff(path))
    Fail<DataError>("it is a YCbCr TIFF without JPEG compression; save it as RGB");
  extent = CheckedExtent(*image);
  if (loader.starts_with("ppm") && IsTruncatedPnm(path, extent.width, extent.height))
    Fail<DataError>("it is cut short");
  orientation = vips_image_get_orientation(image.get());
}

// JPEG can skip most of its work at 1/2, 1/4 or 1/8 size. A last factor of 2 is left to the
// resampler, which aliases less; at 1/8, which gives plain block means, 1.5 is enough.
void ImageFile::ShrinkOnLoad(Extent wanted) {
  const unsigned ratio = std::min(extent.width / wanted.width, extent.height / wanted.height);
  if (ratio < 4 || !loader.starts_with("jpeg")) return;
  image =
      Load(loader, "source", source.get(), "shrink", ratio >= 12 ? 8 : std::bit_floor(ratio / 2));
}

// JPEG keeps a 16-bit coefficient per sample. The last two figures are measured.
std::int64_t ImageFile::HeldBytes() const {
  const bool is_interlaced = vips_image_get_typeof(image.get(), "interlaced") != 0;
  const auto pixel = static_cast<std::int64_t>(VIPS_IMAGE_SIZEOF_PEL(image));
  const std::int64_t pixels = std::int64_t{extent.width} * extent.height;
  if (loader.starts_with("jpeg")) return is_interlaced ? 2 * pixel * pixels : 0;
  if (loader.starts_with("png")) return is_interlaced ? pixel * pixels : 0;
  if (loader.starts_with("tiff") || loader.starts_with("ppm")) return 0;
  return (loader == "bmp" ? 14 : 8) * pixels;
}

Extent CheckedExtent(const VipsImage& image) {
  if (std::int64_t{image.Xsize} * image.Ysize > kMaxPixels) {
    Fail<DataError>("it has {}x{} pixels; the limit is {} million", image.Xsize, image.Ysize,
                    kMaxPixels / 1'000'000);
  }
  return {image.Xsize, image.Ysize};
}

}  // namespace patchlex
