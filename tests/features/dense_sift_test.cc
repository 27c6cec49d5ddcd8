#include <cmath>
#include <numbers>

#include "features/descriptor_transform.h"
#include "features/patches.h"
#include "features/smoothing.h"
#include "support/support.h"
#include "support/vlfeat_sift.h"

namespace patchlex::test {
namespace {

Descriptors Describe(FloatView image, const SiftOptions& options) {
  options.CheckFits({image.cols(), image.rows()});
  Patches patches;
  PatchDescriber().Describe({{Image(image)}, {}}, {}, options, patches);
  return patches.descriptors;
}

TEST(DenseSift, MatchesVlFeat) {
  const Matrix<float> image(TextureImage(1, 0, 70).view().Rows(0, 53));
  OnEveryTarget([&] {
    for (const auto& [bin, step] : {std::pair(4, 4), {4, 6}, {6, 4}, {5, 3}, {2, 8}, {10, 4}}) {
      for (const float contrast : {0.0F, 0.04F}) {
        const Descriptors ours =
            Describe(image, {.bin_sizes = {bin}, .step = step, .contrast = contrast});
        const Descriptors theirs = VlFeatSift(image, bin, step, contrast);
        EXPECT_LT(MaxDifference(ours.positions.values(), theirs.positions.values()), 1e-6);
        // VLFeat approximates the arctangent, to 0.006 radians: the next test is the tight one.
        EXPECT_LT(MaxDifference(ours.values.values(), theirs.values.values()), 8e-3)
            << bin << " " << step;
      }
    }
  });
}

// The descriptor whose first bin is centred on (left, top), straight from the definition.
std::vector<float> PlainSift(FloatView image, int bin, int left, int top) {
  Matrix<float> smooth(image.rows(), image.cols());
  SmoothGaussian(image, bin / 6.0, smooth);
  const auto window = [=](int index) {
    double sum = 0;
    for (int t = 1 - bin; t < bin; ++t)
      sum += std::exp(-Square((t - bin * (index - 1.5)) / (1.5 * bin)) / 2);
    return sum;
  };
  const auto triangle = [](double offset) { return std::max(0.0, 1 - std::abs(offset)); };
  std::vector<double> values(128);
  for (int y = top - bin; y <= top + 4 * bin; ++y) {
    for (int x = left - bin; x <= left + 4 * bin; ++x) {
      const double gx = smooth(y, x + 1) - smooth(y, x - 1);
      const double gy = smooth(y + 1, x) - smooth(y - 1, x);
      for (int i = 0; i < 128; ++i) {
        const int column = i / 8 % 4;
        const int row = i / 32;
        values[i] +=
            std::hypot(gx, gy) * window(column) * window(row) *
            triangle(std::remainder(std::atan2(gy, gx) * 4 / std::numbers::pi - i % 8, 8)) *
            triangle(1.0 * (x - left) / bin - column) * triangle(1.0 * (y - top) / bin - row);
      }
    }
  }
  for (const double clamp : {0.2, 1.0}) {
    const double length =
        std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
    for (double& value : values) value = std::min(value / length, clamp);
  }
  return {values.begin(), values.end()};
}

TEST(DenseSift, MatchesItsDefinition) {
  const Matrix<float> image = TextureImage(1, 0, 45);  // 9 patches on a side.
  const std::vector<float> expected = PlainSift(image, 4, 8, 12);
  OnEveryTarget([&] {
    EXPECT_LT(MaxDifference(Describe(image, {.contrast = 0}).values[3 * 9 + 2], expected), 2e-5);
  });
}

TEST(DenseSift, FlatPatchesGiveZeros) {
  for (const bool root : {false, true}) {
    EXPECT_THAT(Describe(Matrix<float>(20, 33, 0.3F), {.root = root}).values.values(),
                ::testing::Each(::testing::FloatNear(0, 1e-4F)));
  }
}

TEST(DenseSift, RootKeepsTheDampedLength) {
  const Matrix<float> image = TextureImage(1, 0, 30);
  Matrix<float> expected = Describe(image, {.contrast = 0.1F}).values;
  for (int i = 0; i < expected.rows(); ++i) {
    const double sum = std::reduce(expected[i].begin(), expected[i].end(), 0.0);
    const double length = std::sqrt(SquaredDistance(expected[i], std::vector<float>(128)));
    for (float& value : expected[i]) value = static_cast<float>(length * std::sqrt(value / sum));
  }
  EXPECT_LT(MaxDifference(Describe(image, {.contrast = 0.1F, .root = true}).values.values(),
                          expected.values()),
            1e-5);
}

TEST(DenseSift, ScalesFollowEachOtherAndThoseTooLargeAreLeftOut) {
  const Matrix<float> image = TextureImage(1, 0, 30);
  const Matrix<float> all = Describe(image, {{4, 20, 6}}).values;
  const Matrix<float> last = Describe(image, {{6}}).values;
  ASSERT_EQ(all.rows(), 25 + 9);
  EXPECT_EQ(Matrix<float>(all.view().Rows(25, 9)), last);
  EXPECT_ERROR(DataError, "too small", Describe(Matrix<float>(12, 200), {}));
}

TEST(DescriptorTransform, ProjectsAndAppendsThePosition) {
  const Matrix<float> values = MatrixOf({{1, 1, 5}, {3, 3, 5}, {5, 5, 5}});
  const Matrix<float> positions = MatrixOf({{0, 1}, {0.5F, 0.5F}, {1, 0}});
  const TransformOptions options{.pca = 1, .position = 2};
  kernels::PaddedMatrix buffer;
  const FloatView out = DescriptorTransform(options, 3, DescriptorTransform::Learn(options, values))
                            .Apply({values, positions}, buffer)
                            .values;
  const float end = std::copysign(std::sqrt(8.0F), out(2, 0));
  EXPECT_LT(MaxDifference(Matrix<float>(out).values(), {{-end, -1, 1, 0, 0, 0, end, 1, -1}}), 1e-5);
}

}  // namespace
}  // namespace patchlex::test
