#include "features/superpixels.h"

#include <cmath>
#include <map>

#include "support/support.h"

namespace patchlex::test {
namespace {

// Erases the 4-connected piece at (y, x), and returns its size.
int ErasePiece(Matrix<int>& labels, int y, int x) {
  const int label = labels(y, x);
  int size = 0;
  for (std::vector<std::pair<int, int>> open = {{y, x}}; !open.empty();) {
    const auto [i, j] = open.back();
    open.pop_back();
    if (i < 0 || j < 0 || i >= labels.rows() || j >= labels.cols() || labels(i, j) != label)
      continue;
    labels(i, j) = -1;
    ++size;
    open.insert(open.end(), {{i - 1, j}, {i + 1, j}, {i, j - 1}, {i, j + 1}});
  }
  return size;
}

TEST(Superpixels, AreConnectedLargeEnoughAndNumberedInOrder) {
  OnEveryTarget([] {
    for (const auto& [rows, cols] : {std::pair(90, 125), {13, 200}, {15, 15}}) {
      Superpixels superpixels;
      Matrix<int> labels(
          superpixels.Segment(Uniform(rows, cols, rows, 0, 1), {.size = 20, .smoothing = 0.6F}));
      int count = 0;
      for (int i = 0; i < rows * cols; ++i) {
        if (labels.values()[i] < 0) continue;
        ASSERT_EQ(labels.values()[i], count++);
        EXPECT_GE(ErasePiece(labels, i / cols, i % cols), 100);
      }
      EXPECT_GE(count, std::max(1, rows * cols / 1200));
    }
  });
}

TEST(Superpixels, FollowEdges) {
  Matrix<float> image = Uniform(150, 170, 1, 0.25F, 0.35F);
  const auto is_inside = [](int i) { return std::hypot(i / 170 - 70, i % 170 - 83) < 52; };
  for (int i = 0; i < 150 * 170; ++i) image.values()[i] += is_inside(i) ? 0.3F : 0;
  const auto straddling_pixels = [&](float regularizer) {
    const Matrix<int> labels(Superpixels().Segment(image, {.regularizer = regularizer}));
    std::map<int, std::array<int, 2>> sides;
    for (int i = 0; i < 150 * 170; ++i) ++sides[labels.values()[i]][is_inside(i) ? 1 : 0];
    int count = 0;
    for (const auto& [label, side] : sides) count += std::min(side[0], side[1]);
    return count;
  };
  OnEveryTarget([&] { EXPECT_LT(straddling_pixels(1), 100); });
  EXPECT_GT(straddling_pixels(1e4F), 1000);  // Square tiles do not.
}

}  // namespace
}  // namespace patchlex::test
