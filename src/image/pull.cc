#include "image/pull.h"

#include "core/fail.h"
#include "core/numeric.h"
#include "image/luma.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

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

// Done here because libvips can turn only images that it holds whole.
void TurnUpright(const Turn& turn, Image& image) {
  if (turn.transposes) {
    Image transposed(image.cols(), image.rows());
    Transpose(image, transposed);
    image = std::move(transposed);
  }
  if (turn.flips_y) std::ranges::reverse(image.values());  // Which flips x too.
  for (int y = 0; turn.flips_x != turn.flips_y && y < image.rows(); ++y)
    std::ranges::reverse(image[y]);
}

}  // namespace

void PullPicture(Owned<VipsImage> source, Extent stored, int orientation,
                 const ImageOptions& options, Picture& picture) {
  picture.depth = ConvertToLuma(source, options);
  const Extent extent = ScaledExtent(stored, options);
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
  picture.original = Turn(orientation).Apply(stored);
  for (Image& plane : picture.planes) TurnUpright(Turn(orientation), plane);
}

}  // namespace patchlex
