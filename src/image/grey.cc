#include "image/grey.h"

#include <algorithm>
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
  bool is_range_stated;
};

// ITU-R 601 luma, written so that equal channels give exactly their own value.
template <typename Sample, int kChannels>
void ConvertRow(const void* row, const Conversion& conversion, std::span<float> out) {
  const float white = conversion.white;
  const float opaque = conversion.opaque;
  const auto* pixel = static_cast<const Sample*>(row);
  for (float& grey : out) {
    const auto channel = [=](int i) { return static_cast<float>(pixel[i]) / white; };
    float value = channel(kChannels < 3 ? 0 : 1);
    if constexpr (kChannels >= 3)
      value += 0.299F * (channel(0) - value) + 0.114F * (channel(2) - value);
    if constexpr (kChannels % 2 == 0) {
      const float alpha = std::min(static_cast<float>(pixel[kChannels - 1]) / opaque, 1.0F);
      value += (1 - alpha) * (1 - value);
    }
    grey = value;
    pixel += kChannels;
  }
}

template <typename Sample>
auto RowConverter(int channels) {
  return std::array{ConvertRow<Sample, 1>, ConvertRow<Sample, 2>, ConvertRow<Sample, 3>,
                    ConvertRow<Sample, 4>}[channels - 1];
}

// Exceptions cannot cross libvips, so this reports through its log.
bool CheckRange(std::span<const float> samples, const Conversion& conversion) {
  constexpr float kSlack = 0.01F;  // Resampling filters overshoot a little.
  const float high = conversion.is_range_stated ? 1e6F * conversion.white : 1 + kSlack;
  const float low = conversion.is_range_stated ? -high : -kSlack;
  const auto bad = std::ranges::find_if(samples, [=](float v) { return !(v >= low && v <= high); });
  if (bad == samples.end()) return true;
  if (std::isfinite(*bad)) {
    vips_error(nullptr, "it has a sample of %g, but white is taken as %g: set image.white_level",
               *bad, conversion.white);
  } else {
    vips_error(nullptr, "it has a sample that is %s", std::isnan(*bad) ? "NaN" : "infinite");
  }
  return false;
}

int Generate(VipsRegion* out, void* sequence, void* /*source*/, void* state, gboolean* /*stop*/) {
  auto* in = static_cast<VipsRegion*>(sequence);
  const auto& conversion = *static_cast<const Conversion*>(state);
  const VipsRect& area = out->valid;
  if (vips_region_prepare(in, &area) != 0) return -1;

  const VipsBandFormat format = in->im->BandFmt;
  const int channels = in->im->Bands;
  const auto convert = format == VIPS_FORMAT_UCHAR    ? RowConverter<std::uint8_t>(channels)
                       : format == VIPS_FORMAT_USHORT ? RowConverter<std::uint16_t>(channels)
                                                      : RowConverter<float>(channels);
  const std::size_t width = area.width;
  for (int y = area.top; y < area.top + area.height; ++y) {
    const void* row = VIPS_REGION_ADDR(in, area.left, y);
    if (format == VIPS_FORMAT_FLOAT &&
        !CheckRange({static_cast<const float*>(row), width * channels}, conversion)) {
      return -1;
    }
    convert(row, conversion,
            {reinterpret_cast<float*>(VIPS_REGION_ADDR(out, area.left, y)), width});
  }
  return 0;
}

}  // namespace

void ConvertToGrey(Owned<VipsImage>& image, float white_level) {
  if (image->Type == VIPS_INTERPRETATION_CMYK || image->Type == VIPS_INTERPRETATION_LAB ||
      image->Type == VIPS_INTERPRETATION_LABS || image->Coding != VIPS_CODING_NONE) {
    Apply(image, vips_colourspace, VIPS_INTERPRETATION_sRGB);
  }
  if (image->Bands > 4) Fail<DataError>("it has {} channels; at most 4 are read", image->Bands);
  double full_scale = image->BandFmt == VIPS_FORMAT_UCHAR    ? 255
                      : image->BandFmt == VIPS_FORMAT_USHORT ? 65535
                                                             : 0;
  if (full_scale == 0) {
    Apply(image, vips_cast_float);
    full_scale = white_level > 0 ? white_level : 1;
  } else if (vips_image_get_typeof(image.get(), "ppm-max-value") != 0) {
    double stated = 0;  // 1-bit files state none.
    vips_image_get_double(image.get(), "ppm-max-value", &stated);
    if (stated > 0) full_scale = stated;
  }
  // A level for deep images, such as 4095, must not darken the 8-bit ones beside them.
  const double white = white_level > 0 ? std::min<double>(white_level, full_scale) : full_scale;

  Owned<VipsImage> grey(vips_image_new());
  VipsImage* source = image.get();
  auto* conversion = new Conversion{std::move(image), static_cast<float>(white),
                                    static_cast<float>(full_scale), white_level > 0};
  g_object_set_data_full(G_OBJECT(grey.get()), "conversion", conversion,
                         [](void* owned) { delete static_cast<Conversion*>(owned); });
  if (vips_image_pipelinev(grey.get(), VIPS_DEMAND_STYLE_THINSTRIP, source, nullptr) != 0) {
    FailWithVipsError();
  }
  grey->Bands = 1;
  grey->BandFmt = VIPS_FORMAT_FLOAT;
  grey->Type = VIPS_INTERPRETATION_B_W;
  if (vips_image_generate(grey.get(), vips_start_one, Generate, vips_stop_one, source,
                          conversion) != 0) {
    FailWithVipsError();
  }
  image = std::move(grey);
}

}  // namespace patchlex
