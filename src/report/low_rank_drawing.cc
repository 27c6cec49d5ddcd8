#include "report/low_rank_drawing.h"

#include <fmt/core.h>

#include <cmath>

#include "core/numeric.h"

namespace patchlex {
namespace {

constexpr int kPanelGap = 28;
constexpr int kCaptionHeight = 44;

// Writes the caption of a panel of the 3×2 figure, and returns the room below it.
Box Caption(int row, int col, const std::string& title, const std::string& note, Canvas& canvas) {
  const int x = kPanelGap + col * (kFigurePanelSide + kPanelGap);
  const int y = kPanelGap / 2 + row * (kFigurePanelSide + kCaptionHeight + kPanelGap);
  canvas.Write(x, y, title, {.size = 15, .is_bold = true});
  canvas.Write(x, y + 21, note, {.size = 12, .colour = kFaintInk});
  return {x, y + kCaptionHeight, kFigurePanelSide, kFigurePanelSide};
}

template <typename T>
T NearestAt(MatrixView<const T> matrix, float x, float y) {
  const auto index = [](float at, int size) {
    return std::min(static_cast<int>(at * static_cast<float>(size)), size - 1);
  };
  return matrix(index(y, matrix.rows()), index(x, matrix.cols()));
}

void PaintRegions(const Picture& picture, MatrixView<const int> regions, int chosen, Box box,
                  Canvas& canvas) {
  box.width = picture.grey().cols();
  box.height = picture.grey().rows();
  canvas.Paint(box, [&](float x, float y) {
    const int region = NearestAt(regions, x, y);
    const bool is_edge = NearestAt(regions, x + 1 / static_cast<float>(box.width), y) != region ||
                         NearestAt(regions, x, y + 1 / static_cast<float>(box.height)) != region;
    if (is_edge) return FromHex(0xf0e442);
    return Mix(ColourAt(picture, x, y), kFor, region == chosen ? 0.65F : 0);
  });
}

// A column per descriptor, as the paper has them.
void PaintMatrix(const Matrix<float>& values, const Box& box, Canvas& canvas) {
  canvas.Fill({box.x - 1, box.y - 1, box.width + 2, box.height + 2}, Grey(0.8F));
  if (values.empty()) return canvas.Fill(box, Grey(1));
  float largest = 1e-30F;
  for (const float value : values.values()) largest = std::max(largest, std::abs(value));
  canvas.Paint(box, [&](float x, float y) {
    const float value = NearestAt(values.view(), y, x) / largest;
    return Mix(Grey(1), value > 0 ? kFor : kAgainst, std::sqrt(std::abs(value)));
  });
}

void PaintHistogram(std::span<const int> ranks, int most, Box box, Canvas& canvas) {
  box.height -= 22;
  const int step = DivideUp(most + 1, 64);
  std::vector<int> counts(most / step + 1);
  for (const int rank : ranks) ++counts[rank / step];
  const int tallest = std::ranges::max(counts);
  for (int i = 0; i < Size(counts); ++i) {
    const int left = i * box.width / Size(counts);
    const auto height = static_cast<int>(std::ceil((box.height - 22.0) * counts[i] / tallest));
    canvas.Fill({box.x + left, box.y + box.height - height,
                 (i + 1) * box.width / Size(counts) - left - 1, height},
                kAgainst);
  }
  const int axis = box.y + box.height;
  canvas.Fill({box.x, axis, box.width, 1}, kFaintInk);
  canvas.Write(box.x, box.y, fmt::format("tallest bar: {}", tallest),
               {.size = 12, .colour = kFaintInk});
  canvas.Write(box.x, axis + 4, "0");
  canvas.Write(box.x + box.width / 2, axis + 4, "rank", {.colour = kFaintInk, .anchor = 0.5F});
  canvas.Write(box.x + box.width, axis + 4, std::to_string(most), {.anchor = 1});
}

double MeanOf(std::span<const int> values) {
  return std::reduce(values.begin(), values.end(), 0.0) / Size(values);
}

}  // namespace

Drawing DrawLowRankFigure(const LowRankFigure& figure, const Picture& picture,
                          MatrixView<const int> regions) {
  Canvas canvas(3 * (kFigurePanelSide + kPanelGap) + kPanelGap,
                2 * (kFigurePanelSide + kCaptionHeight + kPanelGap) + 24);
  const Matrix<float>& descriptors = figure.descriptors.values;
  PaintRegions(
      picture, regions, figure.region,
      Caption(0, 0, "Superpixels", fmt::format("Region {} is marked", figure.region), canvas),
      canvas);
  PaintHistogram(figure.image_ranks, descriptors.cols(),
                 Caption(0, 1, "Rank by image",
                         fmt::format("Mean {:.1f} of {}; images: {}", MeanOf(figure.image_ranks),
                                     descriptors.cols(), figure.image_ranks.size()),
                         canvas),
                 canvas);
  PaintHistogram(figure.region_ranks,
                 std::max(std::ranges::max(figure.region_ranks),
                          static_cast<int>(MeanOf(figure.region_sizes))),
                 Caption(0, 2, "Rank by region",
                         fmt::format("Mean {:.1f}, of {:.1f} descriptors; regions: {}",
                                     MeanOf(figure.region_ranks), MeanOf(figure.region_sizes),
                                     figure.region_ranks.size()),
                         canvas),
                 canvas);
  PaintMatrix(descriptors,
              Caption(1, 0, "The region's descriptors",
                      fmt::format("{} columns of {} values, rank {}", descriptors.rows(),
                                  descriptors.cols(), figure.descriptors.rank),
                      canvas),
              canvas);
  const auto paint_codes = [&](int col, const std::string& coder,
                               const LowRankFigure::Panel& panel) {
    PaintMatrix(
        panel.values,
        Caption(1, col, "Their codes under " + coder,
                fmt::format("{} words used, rank {}", panel.columns_used, panel.rank), canvas),
        canvas);
  };
  paint_codes(1, "sparse", figure.sparse);
  paint_codes(2, "lrsc", figure.lrsc);
  canvas.Write(
      kPanelGap, canvas.drawing().height() - 26,
      fmt::format(
          "Orange is positive, and blue negative. Both codes have the same rows, from {} words {}. "
          "A rank counts the singular values that hold 99% of the squared sum.",
          figure.words, figure.has_models_words ? "of the model" : "learnt on this image"),
      {.size = 12, .colour = kFaintInk});
  return canvas.drawing();
}

}  // namespace patchlex
