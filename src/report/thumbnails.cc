#include "report/thumbnails.h"

#include <fmt/core.h>

#include "patchlex/explanation.h"
#include "report/heat_map.h"

namespace patchlex {

std::string ToJpeg(const Canvas& canvas, int quality) {
  return CompressImage(canvas.drawing().view(),
                       fmt::format(".jpg[Q={},optimize_coding,strip]", quality));
}

std::string ThumbnailJpeg(const Model& model, const Input& input, int side) {
  if (std::holds_alternative<DescriptorView>(input)) return "";
  const Picture picture = LoadForDisplay(model, input, side);
  const Box box{0, 0, picture.grey().cols(), picture.grey().rows()};
  Canvas canvas(box.width, box.height);
  canvas.Paint(box, [&](float x, float y) { return ColourAt(picture, x, y); });
  return ToJpeg(canvas, 65);
}

std::string HeatJpeg(const Model& model, const Input& input, int label) {
  constexpr int kGap = 6;
  if (std::holds_alternative<DescriptorView>(input)) return "";
  const Picture picture = LoadForDisplay(model, input, 256);
  const int width = picture.grey().cols();
  const int height = picture.grey().rows();
  Canvas canvas(2 * width + kGap, height);
  canvas.Paint({0, 0, width, height}, [&](float x, float y) { return ColourAt(picture, x, y); });
  HeatMap(Explain(model, input, model.classes()[label]).heat)
      .Paint(picture, {width + kGap, 0, width, height}, canvas);
  return ToJpeg(canvas, 80);
}

}  // namespace patchlex
