#include "image/luma.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>

#include "core/fail.h"

namespace patchlex {
namespace {

struct Conversion {
  Owned<VipsImage> source;
  float white;
  float opaque;
  std::array<float, 256> of_byte = {};  // sample / white, without the division.
};

// ITU-R 601 luma, written so that equal channels give exactly their own value.
template <typename Sample, int kChannels, int kBands>
void ConvertRow(const void* row, const Conversion& conversion, int width, float* out) {
  const float white = conversion.white;
  const float opaque = conversion.opaque;
  const auto* pixel = static_cast<const Sample*>(row);
  for (int x = 0; x < width; ++x, pixel += kChannels, out += kBands) {
    const auto channel = [&](int i) {
      if constexpr (sizeof(Sample) == 1) return conversion.of_byte[pixel[i]];
      return static_cast<float>(pixel[i]) / white;
    };
    float luma = channel(kChannels < 3 ? 0 : 1);
    if constexpr (kChannels >= 3)
      luma += 0.299F * (channel(0) - luma) + 0.114F * (channel(2) - luma);
    constexpr bool kHasAlpha = kChannels % 2 == 0;
    const float alpha =
        kHasAlpha ? std::min(static_cast<float>(pixel[kChannels - 1]) / opaque, 1.0F) : 1;
    out[0] = kHasAlpha ? luma + (1 - alpha) * (1 - luma) : luma;
    if constexpr (kBands == 3) {
      out[1] = alpha * (channel(0) - luma);
      out[2] = alpha * (channel(2) - luma);
    }
  }
}

template <typename Sample>
auto RowConverter(int channels, int bands) {
  if (bands == 3) return channels == 3 ? ConvertRow<Sample, 3, 3> : ConvertRow<Sample, 4, 3>;
  return std::array{ConvertRow<Sample, 1, 1>, ConvertRow<Sample, 2, 1>, ConvertRow<Sample, 3, 1>,
                    ConvertRow<Sample, 4, 1>}[channels - 1];
}

// Exceptions cannot cross libvips, so this reports through its log.
bool CheckFinite(std::span<const float> samples, float white) {
  const auto bad =
      std::ranges::find_if(samples, [=](float v) { return !(std::abs(v) <= 1e9F * white); });
  if (bad == samples.end()) return true;
  vips_error(nullptr, "it has a sample that is %s", std::isnan(*bad) ? "NaN" : "infinite or huge");
  return false;
}

int Generate(VipsRegion* out, void* sequence, void* /*source*/, void* state, gboolean* /*stop*/) {
  auto* in = static_cast<VipsRegion*>(sequence);
  const auto& conversion = *static_cast<const Conversion*>(state);
  const VipsRect& area = out->valid;
  if (vips_region_prepare(in, &area) != 0) return -1;

  const VipsBandFormat format = in->im->BandFmt;
  const int channels = in->im->Bands;
  const int bands = out->im->Bands;
  const auto convert = format == VIPS_FORMAT_UCHAR    ? RowConverter<std::uint8_t>(channels, bands)
                       : format == VIPS_FORMAT_USHORT ? RowConverter<std::uint16_t>(channels, bands)
                                                      : RowConverter<float>(channels, bands);
  const std::size_t width = area.width;
  for (int y = area.top; y < area.top + area.height; ++y) {
    const void* row = VIPS_REGION_ADDR(in, area.left, y);
    if (format == VIPS_FORMAT_FLOAT &&
        !CheckFinite({static_cast<const float*>(row), width * channels}, conversion.white)) {
      return -1;
    }
    convert(row, conversion, area.width,
            reinterpret_cast<float*>(VIPS_REGION_ADDR(out, area.left, y)));
  }
  return 0;
}

// Without a profile, inks are taken as the programs that write no profile make them:
// red = (1 − cyan)·(1 − black).
void ConvertPlainInks(Owned<VipsImage>& image) {
  const VipsBandFormat format = image->BandFmt;
  Apply(image, vips_invert);
  Owned<VipsImage> black(static_cast<VipsImage*>(g_object_ref(image.get())));
  Apply(black, vips_extract_band, 3);
  Apply(image, vips_extract_band, 0, "n", 3);
  VipsImage* product = nullptr;
  if (vips_multiply(image.get(), black.get(), &product, nullptr) != 0) FailWithVipsError();
  image.reset(product);
  Apply(image, vips_linear1, format == VIPS_FORMAT_UCHAR ? 1 / 255.0 : 1 / 65535.0, 0.5);
  Apply(image, vips_cast, format);
}

}  // namespace

Depth ConvertToLuma(Owned<VipsImage>& image, const ImageOptions& options) {
  const float white_level = options.white_level;
  if (image->Type == VIPS_INTERPRETATION_CMYK && image->Bands == 4 &&
      vips_band_format_isuint(image->BandFmt) == TRUE &&
      vips_image_get_typeof(image.get(), VIPS_META_ICC_NAME) == 0) {
    ConvertPlainInks(image);
  } else if (image->Type == VIPS_INTERPRETATION_CMYK || image->Type == VIPS_INTERPRETATION_LAB ||
             image->Type == VIPS_INTERPRETATION_LABS || image->Coding != VIPS_CODING_NONE) {
    Apply(image, vips_colourspace, VIPS_INTERPRETATION_sRGB);
  }
  if (image->Bands > 4) Fail<DataError>("it has {} channels; at most 4 are read", image->Bands);
  double full_scale = image->BandFmt == VIPS_FORMAT_UCHAR    ? 255
                      : image->BandFmt == VIPS_FORMAT_USHORT ? 65535
                                                             : 0;
  Depth depth = full_scale == 255 ? Depth::kBytes : Depth::kShorts;
  if (full_scale == 0) {
    depth = Depth::kFloats;
    Apply(image, vips_cast_float);
    full_scale = white_level > 0 ? white_level : 1;
  } else if (vips_image_get_typeof(image.get(), "ppm-max-value") != 0) {
    double stated = 0;  // 1-bit files state none.
    vips_image_get_double(image.get(), "ppm-max-value", &stated);
    if (stated > 0) full_scale = stated;
    if (full_scale != 65535) depth = Depth::kBytes;  // It states its own white, as they do.
  }
  const bool takes_level = white_level > 0 && depth != Depth::kBytes;
  const double white = takes_level ? std::min<double>(white_level, full_scale) : full_scale;

  Owned<VipsImage> luma(vips_image_new());
  VipsImage* source = image.get();
  auto* conversion =
      new Conversion{std::move(image), static_cast<float>(white), static_cast<float>(full_scale)};
  for (int i = 0; i < 256; ++i) conversion->of_byte[i] = static_cast<float>(i) / conversion->white;
  g_object_set_data_full(G_OBJECT(luma.get()), "conversion", conversion,
                         [](void* owned) { delete static_cast<Conversion*>(owned); });
  if (vips_image_pipelinev(luma.get(), VIPS_DEMAND_STYLE_THINSTRIP, source, nullptr) != 0) {
    FailWithVipsError();
  }
  luma->Bands = options.colour && source->Bands >= 3 ? 3 : 1;
  luma->BandFmt = VIPS_FORMAT_FLOAT;
  luma->Type = VIPS_INTERPRETATION_MULTIBAND;
  if (vips_image_generate(luma.get(), vips_start_one, Generate, vips_stop_one, source,
                          conversion) != 0) {
    FailWithVipsError();
  }
  image = std::move(luma);
  return depth;
}

}  // namespace patchlex
