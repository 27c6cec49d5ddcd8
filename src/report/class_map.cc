#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "classifier/held_out.h"
#include "patchlex/windows.h"
#include "report/canvas.h"

namespace patchlex {
namespace {

// Okabe and Ito's colours for the commonest classes, then hues by the golden angle. Numbers in the
// windows tell those apart.
Colour ClassColour(int rank) {
  constexpr std::array kSafe = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                                0xf0e442, 0xd55e00, 0x56b4e9};
  if (rank < Size(kSafe)) return FromHex(kSafe[rank]);
  const auto wave = [=](int phase) {
    return static_cast<float>(0.55 +
                              0.4 * std::cos(2.39996 * rank + phase * 2 * std::numbers::pi / 3));
  };
  return {wave(0), wave(1), wave(2)};
}

}  // namespace

Drawing Draw(const ClassMap& map, const Model& model, const std::filesystem::path& image,
             double min_probability) {
  constexpr int kMargin = 16;
  constexpr int kLine = 22;
  constexpr int kMaxListed = 40;
  const int unsure = Size(model.classes());
  std::vector<int> labels;
  std::vector<int> counts(unsure + 1);
  for (int i = 0; i < Size(map.windows); ++i) {
    const int best = BestClass(map.scores[i]);
    const bool is_sure =
        model.ToPrediction(map.OutcomeOf(i)).probabilities[best] >= min_probability;
    ++counts[labels.emplace_back(is_sure ? best : unsure)];
  }
  std::vector<int> order = Iota(unsure);
  std::erase_if(order, [&](int c) { return counts[c] == 0; });
  std::ranges::stable_sort(order, std::greater(), [&](int c) { return counts[c]; });
  std::vector<int> ranks(unsure);
  for (int rank = 0; rank < Size(order); ++rank) ranks[order[rank]] = rank;

  const int longer = std::max(map.image_width, map.image_height);
  const Picture picture = LoadForDisplay(model, image, std::clamp(longer, 640, 1600));
  const Box box{kMargin, kMargin, picture.grey().cols(), picture.grey().rows()};
  const int listed = std::min(Size(order), kMaxListed);
  Canvas canvas(box.width + 2 * kMargin + 280,
                std::max(box.height, (listed + 2) * kLine) + 2 * kMargin);
  canvas.Paint(
      box, [&](float x, float y) { return Grey(0.15F + 0.85F * SampleAt(picture.grey(), x, y)); });

  // A window that was moved in to fit shows only what its neighbour leaves.
  const auto span = [](int start, int size, int whole, int drawn) {
    const auto scaled = [=](std::int64_t at) { return static_cast<int>(at * drawn / whole); };
    return std::pair(scaled(RoundUp(start, size)),
                     scaled(start + size) - scaled(RoundUp(start, size)));
  };
  for (int i = 0; i < Size(labels); ++i) {
    if (labels[i] == unsure) continue;
    const auto [x, width] = span(map.windows[i].x, map.window_width, map.image_width, box.width);
    const auto [y, height] =
        span(map.windows[i].y, map.window_height, map.image_height, box.height);
    canvas.Fill({box.x + x, box.y + y, width, height}, ClassColour(ranks[labels[i]]), 0.5F);
    if (std::min(width, height) < 28) continue;
    canvas.Write(box.x + x + 4, box.y + y + 2, std::to_string(ranks[labels[i]] + 1),
                 {.is_bold = true});
  }

  const int left = box.x + box.width + kMargin;
  int y = kMargin;
  const auto list = [&](const Colour& colour, const std::string& text) {
    canvas.Fill({left, y + 1, 14, 14}, colour);
    canvas.Write(left + 22, std::exchange(y, y + kLine), text);
  };
  const auto share = [&](int c) { return 100.0 * counts[c] / Size(labels); };
  for (int rank = 0; rank < listed; ++rank) {
    list(ClassColour(rank), fmt::format("{}: {} ({:.0f}%)", rank + 1, model.classes()[order[rank]],
                                        share(order[rank])));
  }
  if (Size(order) > listed) list(Grey(1), fmt::format("and {} more classes", Size(order) - listed));
  if (counts[unsure] > 0) list(Grey(0.6F), fmt::format("unsure ({:.0f}%)", share(unsure)));
  return canvas.drawing();
}

}  // namespace patchlex
