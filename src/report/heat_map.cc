#include "report/heat_map.h"

#include <fmt/core.h>

#include <cmath>

#include "core/fail.h"
#include "features/smoothing.h"
#include "patchlex/explanation.h"

namespace patchlex {
namespace {

// `level` runs from −1 to 1. The image's own light and shade stay visible through the colour.
Colour Tint(float luma, float level) {
  const float light = 0.35F + 0.62F * std::clamp(luma, 0.0F, 1.0F);
  const Colour shaded = Mix(Grey(0), level > 0 ? kFor : kAgainst, 0.55F + 0.65F * light);
  return Mix(Grey(light), shaded, 0.9F * std::min(std::abs(level), 1.0F));
}

}  // namespace

HeatMap::HeatMap(FloatView heat) : heat_(heat.rows(), heat.cols()) {
  // Neighbouring small patches differ more than the eye can follow.
  SmoothGaussian(heat, std::max(heat.rows(), heat.cols()) / 100.0, heat_);
  std::vector<float> sizes;
  for (const float value : heat_.values()) sizes.push_back(std::abs(value));
  const auto high = sizes.end() - 1 - Size(sizes) / 500;
  std::nth_element(sizes.begin(), high, sizes.end());
  limit_ = std::max(*high, 1e-30F);
}

void HeatMap::Paint(const Picture& picture, const Box& box, Canvas& canvas) const {
  canvas.Paint(box, [&](float x, float y) {
    return Tint(SampleAt(picture.grey(), x, y), SampleAt(heat_, x, y) / limit_);
  });
}

void HeatMap::PaintLegend(const Box& bar, Canvas& canvas) const {
  canvas.Paint(bar, [](float x, float /*y*/) { return Tint(0.8F, 2 * x - 1); });
  const float end = limit_ * static_cast<float>(Size(heat_.values())) / 100;
  const int y = bar.y + bar.height + 4;
  canvas.Write(bar.x, y, fmt::format("−{:.2g} against", end));
  canvas.Write(bar.x + bar.width / 2, y, "score per 1% of the image",
               {.colour = kFaintInk, .anchor = 0.5F});
  canvas.Write(bar.x + bar.width, y, fmt::format("for +{:.2g}", end), {.anchor = 1});
}

Drawing Draw(const Explanation& explanation, const Model& model, const Input& input) {
  constexpr int kSide = 640;
  constexpr int kMargin = 16;
  constexpr int kTop = 62;
  if (explanation.heat.empty()) Fail<DataError>("descriptors have no image to draw on");
  const Picture picture = LoadForDisplay(model, input, kSide);
  const int width = std::max(picture.grey().cols(), 480);
  const Box box{kMargin + (width - picture.grey().cols()) / 2, kTop, picture.grey().cols(),
                picture.grey().rows()};
  Canvas canvas(width + 2 * kMargin, kTop + box.height + 58);
  canvas.Write(kMargin, 10, fmt::format("Evidence for “{}”", explanation.label),
               {.size = 18, .is_bold = true});
  const std::string& predicted = explanation.prediction.label;
  canvas.Write(kMargin, 36,
               fmt::format("Probability {:.0f}%, score {:+.2f}. {}", 100 * explanation.probability,
                           explanation.score,
                           predicted == explanation.label
                               ? "This is the predicted class."
                               : fmt::format("The predicted class is “{}”.", predicted)),
               {.colour = kFaintInk});
  const HeatMap map(explanation.heat);
  map.Paint(picture, box, canvas);
  map.PaintLegend({kMargin, kTop + box.height + 12, width, 14}, canvas);
  return canvas.drawing();
}

}  // namespace patchlex
