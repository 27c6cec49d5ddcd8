#include "report/canvas.h"

#include <cmath>

#include "core/text.h"
#include "image/lettering.h"
#include "patchlex/output_file.h"
#include "pipeline/model_parts.h"

namespace patchlex {

void Drawing::Save(const std::filesystem::path& path) const {
  CheckWritable(path);
  WriteImage(view(), path);
}

void Drawing::CheckWritable(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 6> kFormats = {".png",  ".jpg", ".jpeg",
                                                        ".webp", ".tif", ".tiff"};
  if (std::ranges::count(kFormats, Lowercase(path.extension().string())) == 0)
    Fail<OptionError>("{}: a picture's name must end in .png, .jpg, .webp or .tif", path.string());
  OutputFile::CheckWritable(path);
}

Colour Mix(const Colour& from, const Colour& to, float share) {
  return {std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share),
          std::lerp(from[2], to[2], share)};
}

float SampleAt(FloatView image, float x, float y) {
  const auto locate = [](float position, int size) {
    const float at =
        std::clamp(position * static_cast<float>(size) - 0.5F, 0.0F, static_cast<float>(size - 1));
    const int low = static_cast<int>(at);
    return std::tuple(low, std::min(low + 1, size - 1), at - static_cast<float>(low));
  };
  const auto [left, right, across] = locate(x, image.cols());
  const auto [top, bottom, down] = locate(y, image.rows());
  return std::lerp(std::lerp(image(top, left), image(top, right), across),
                   std::lerp(image(bottom, left), image(bottom, right), across), down);
}

Colour ColourAt(const Picture& picture, float x, float y) {
  const float luma = SampleAt(picture.grey(), x, y);
  if (picture.planes.size() == 1) return Grey(luma);
  const float red = SampleAt(picture.planes[1], x, y);
  const float blue = SampleAt(picture.planes[2], x, y);
  return {luma + red, luma - (0.299F * red + 0.114F * blue) / 0.587F, luma + blue};
}

Picture LoadForDisplay(const Model& model, const Input& input, int side) {
  const ImageOptions options{.max_side = side,
                             .min_side = side,
                             .white_level = model.parts().encoder.config.image.white_level,
                             .colour = true,
                             .checks_range = false};
  Picture picture;
  ThrowIf(CatchNamed(input, -1, [&] { LoadPicture(input, nullptr, options, picture); }));
  return picture;
}

void Canvas::Fill(const Box& box, const Colour& colour, float opacity) {
  for (int y = box.y; y < box.y + box.height; ++y) {
    for (int x = box.x; x < box.x + box.width; ++x) Blend(x, y, colour, opacity);
  }
}

void Canvas::Write(int x, int y, const std::string& text, const TextStyle& style) {
  const auto [coverage, top] = RenderText(text, style.size, style.is_bold);
  const int left = x - static_cast<int>(style.anchor * static_cast<float>(coverage.cols()));
  for (int i = 0; i < coverage.rows(); ++i) {
    for (int j = 0; j < coverage.cols(); ++j)
      Blend(left + j, y + top + i, style.colour, static_cast<float>(coverage(i, j)) / 255);
  }
}

void Canvas::Blend(int x, int y, const Colour& colour, float opacity) {
  if (x < 0 || y < 0 || x >= drawing_.width() || y >= drawing_.height()) return;
  for (int c = 0; c < 3; ++c) {
    std::uint8_t& byte = drawing_.pixels(y, 3 * x + c);
    const float level = 255 * std::clamp(colour[c], 0.0F, 1.0F);
    byte =
        static_cast<std::uint8_t>(std::lrint(std::lerp(static_cast<float>(byte), level, opacity)));
  }
}

}  // namespace patchlex
