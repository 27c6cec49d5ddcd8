#include "features/patches.h"

#include <cmath>

#include "support/support.h"

namespace patchlex::test {
namespace {

using Content = SiftOptions::Content;
using Symmetry = SiftOptions::Symmetry;

Descriptors DescribePatches(const std::vector<Image>& planes, const SiftOptions& options) {
  Patches patches;
  PatchDescriber().Describe({planes, {}}, {.colour = true}, options, patches);
  return patches.descriptors;
}

// Of the 3×3 pixels around bin `bin` of the patch at (4, 8).
std::pair<double, double> MeanAndDeviation(const Image& plane, int bin) {
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < 9; ++i) {
    const double value = plane(8 + bin / 4 * 3 + i / 3 - 1, 4 + bin % 4 * 3 + i % 3 - 1);
    sum += value / 9;
    squares += value * value / 9;
  }
  return {sum, std::sqrt(squares - sum * sum)};
}

TEST(Patches, ColourAndPixelsMatchTheirDefinitions) {
  const std::vector planes = {Uniform(22, 22, 1, 0, 1), Uniform(22, 22, 2), Uniform(22, 22, 3)};
  std::vector<float> colour;
  std::vector<float> pixels;
  for (int bin = 0; bin < 16; ++bin) {
    for (const Image& plane : planes) {
      const auto [mean, deviation] = MeanAndDeviation(plane, bin);
      colour.insert(colour.end(), {static_cast<float>(mean), static_cast<float>(deviation)});
    }
    pixels.push_back(colour[colour.size() - 6]);
  }
  const float mean = std::reduce(pixels.begin(), pixels.end()) / 16;
  const double length = std::sqrt(SquaredDistance(pixels, std::vector(16, mean)) + 0.48 * 0.48);
  for (float& value : pixels) value = static_cast<float>((value - mean) / length);
  OnEveryTarget([&] {
    EXPECT_LT(
        MaxDifference(
            DescribePatches(planes, {.bin_sizes = {3}, .content = Content::kColour}).values[9],
            colour),
        1e-5);
    EXPECT_LT(
        MaxDifference(
            DescribePatches(planes, {.bin_sizes = {3}, .content = Content::kPixels}).values[9],
            pixels),
        1e-5);
  });
}

Image Mirrored(Image image) {
  for (int y = 0; y < image.rows(); ++y) std::ranges::reverse(image[y]);
  return image;
}

TEST(Patches, TheMirrorSymmetryDescribesAnImageAndItsMirrorAlike) {
  const Image image(TextureImage(1, 0, 25).view().Rows(0, 13));  // One row of four patches.
  for (const Content content : {Content::kGradients, Content::kPixels, Content::kColour}) {
    const SiftOptions options{.content = content, .symmetry = Symmetry::kMirror};
    const Descriptors own = DescribePatches({image}, options);
    const Descriptors other = DescribePatches({Mirrored(image)}, options);
    for (int i = 0; i < 4; ++i) EXPECT_LT(MaxDifference(own.values[i], other.values[3 - i]), 1e-3);
  }
}

TEST(Patches, TurnedPatchesArePatchesOfTheEightTurnedImages) {
  Image image = TextureImage(2, 0, 25);
  const Matrix<float> turned = DescribePatches({image}, {.symmetry = Symmetry::kTurns}).values;
  std::multiset<int> matched;
  for (int move = 0; move < 8; ++move) {
    const Matrix<float> plain = DescribePatches({image}, {}).values;
    const std::size_t before = matched.size();
    for (int i = 0; i < turned.rows(); ++i) {
      if (ByDistance(turned[i], plain)[0].first < 1e-5) matched.insert(i);
    }
    EXPECT_GT(matched.size(), before) << move;
    if (move % 2 == 0) {
      image = Mirrored(image);
    } else {
      Transpose(Image(image), image);
    }
  }
  EXPECT_THAT(matched, ::testing::ElementsAreArray(Iota(16)));
}

}  // namespace
}  // namespace patchlex::test
