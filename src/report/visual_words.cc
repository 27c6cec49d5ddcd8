#include "report/visual_words.h"

#include <map>

#include "core/numeric.h"
#include "patchlex/explanation.h"
#include "report/thumbnails.h"

namespace patchlex {
namespace {

constexpr int kPatchSide = 56;

struct Tally {
  double evidence = 0;
  std::map<int, Evidence> best;  // By image.
};

void PaintPatch(const Picture& picture, const Evidence& patch, int left, Canvas& canvas) {
  const auto width = static_cast<float>(picture.original.width);
  const auto height = static_cast<float>(picture.original.height);
  const float side =
      std::min({std::max(1.6F * patch.size, std::max(width, height) / 8), width, height});
  const float x0 = std::clamp(patch.x - side / 2, 0.0F, width - side);
  const float y0 = std::clamp(patch.y - side / 2, 0.0F, height - side);
  canvas.Paint({left, 0, kPatchSide, kPatchSide}, [&](float across, float down) {
    const float x = x0 + across * side;
    const float y = y0 + down * side;
    const float outside =
        (std::max(std::abs(x - patch.x), std::abs(y - patch.y)) - patch.size / 2) * kPatchSide /
        side;
    return outside > 0 && outside < 1.5F ? kFor : ColourAt(picture, x / width, y / height);
  });
}

}  // namespace

std::vector<VisualWord> WordsFor(const Model& model, int label, std::span<const Input> images,
                                 int count) {
  std::map<std::pair<std::string, int>, Tally> tallies;
  std::vector<Picture> pictures;
  for (const Input& image : images) {
    if (std::holds_alternative<DescriptorView>(image)) return {};
    const Explanation explanation = Explain(model, image, model.classes()[label]);
    for (const Evidence& patch : explanation.patches) {
      if (patch.word < 0) continue;
      Tally& tally = tallies[{explanation.kinds[patch.kind], patch.word}];
      tally.evidence += patch.value / static_cast<double>(images.size());
      Evidence& best = tally.best.emplace(Size(pictures), patch).first->second;
      if (patch.value > best.value) best = patch;
    }
    pictures.push_back(LoadForDisplay(model, image, 400));
  }

  std::vector<VisualWord> words;
  for (const auto& [name, tally] : tallies) {
    if (tally.evidence > 0) words.push_back({name.first, name.second, tally.evidence, {}});
  }
  std::ranges::stable_sort(words, std::greater(), &VisualWord::evidence);
  words.resize(std::min(count, Size(words)));
  for (VisualWord& word : words) {
    const std::map<int, Evidence>& best = tallies[{word.kind, word.word}].best;
    Canvas canvas(Size(best) * (kPatchSide + 2) - 2, kPatchSide);
    for (int i = 0; const auto& [image, patch] : best)
      PaintPatch(pictures[image], patch, i++ * (kPatchSide + 2), canvas);
    word.strip = ToJpeg(canvas, 70);
  }
  return words;
}

}  // namespace patchlex
