#include "dataset/likeness.h"

#include <cmath>

#include "core/numeric.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

constexpr float kLevel = 1 / 255.0F;

// The means of `count` equal bands of rows, as the columns of the result.
Image TransposedBands(FloatView image, int count) {
  Image bands(count, image.cols());
  const double height = static_cast<double>(image.rows()) / count;
  for (int i = 0; i < count; ++i) {
    const double top = i * height;
    for (int y = static_cast<int>(top); y < std::min<double>(top + height, image.rows()); ++y) {
      const double overlap = std::min(y + 1.0, top + height) - std::max<double>(y, top);
      kernels::AddScaled(static_cast<float>(overlap / height), image[y], bands[i]);
    }
  }
  Image transposed(image.cols(), count);
  Transpose(bands, transposed);
  return transposed;
}

Image AreaMeans(FloatView image, int rows, int cols) {
  return TransposedBands(TransposedBands(image, rows), cols);
}

struct Spread {
  void Add(float value) {
    sum += value;
    squares += Square<double>(value);
    low = std::min(low, value);
    high = std::max(high, value);
    ++count;
  }
  double Variance() const { return std::max(squares / count - Square(sum / count), 0.0); }
  float Range() const { return high - low; }

  double sum = 0;
  double squares = 0;
  float low = std::numeric_limits<float>::max();
  float high = std::numeric_limits<float>::lowest();
  int count = 0;
};

// Colour is stored coarsely, so only its means over large cells are compared.
bool HaveOneColour(const Picture& a, const Picture& b) {
  constexpr int kCells = 4;
  const auto chroma = [](const Picture& picture, int plane) {
    return plane < Size(picture.planes) ? AreaMeans(picture.planes[plane], kCells, kCells)
                                        : Image(kCells, kCells);
  };
  return std::ranges::all_of(std::array{1, 2}, [&](int plane) {
    return kernels::SquaredDistance(chroma(a, plane).values(), chroma(b, plane).values()) <=
           Square(kCells * 6 * kLevel);
  });
}

}  // namespace

Thumbnail::Thumbnail(FloatView image) {
  std::ranges::copy(AreaMeans(image, kSide, kSide).values(), cells.begin());
  Spread spread;
  for (const float cell : cells) spread.Add(cell);
  mean = static_cast<float>(spread.sum / spread.count);
  deviation = static_cast<float>(std::sqrt(spread.Variance()));
}

void Thumbnail::Scale(float gain) {
  kernels::Scale(gain, cells, cells);
  mean *= gain;
  deviation *= gain;
}

float Thumbnail::DistanceTo(const Thumbnail& other) const {
  const float limit = 2 * kLevel + 0.1F * std::max(deviation, other.deviation);
  if (std::abs(deviation - other.deviation) > limit) return INFINITY;
  const float distance = std::sqrt(kernels::SquaredDistance(cells, other.cells)) / kSide;
  return distance <= limit ? distance : INFINITY;
}

bool AreOnePicture(const Picture& a, const Picture& b) {
  constexpr int kBlock = 8;
  // Halving hides how resamplers differ, and most of what compression does.
  const auto common = [](int first, int second) {
    const int side = std::min(first, second);
    return std::min(side, std::max(side / 2, 2 * kBlock));
  };
  const int rows = common(a.grey().rows(), b.grey().rows());
  const int cols = common(a.grey().cols(), b.grey().cols());
  const Image first = AreaMeans(a.grey(), rows, cols);
  const Image second = AreaMeans(b.grey(), rows, cols);

  const double rounding = Square(0.7 * kLevel);
  double unshared = 0;
  double detail = 0;
  int noisy_blocks = 0;
  std::vector<std::pair<float, double>> changes;  // Each block's largest, and its own variance.
  for (int top = 0; top < rows; top += kBlock) {
    for (int left = 0; left < cols; left += kBlock) {
      Spread one;
      Spread other;
      Spread difference;
      // The last blocks overlap their neighbours, so that all are whole.
      for (int y = std::max(std::min(top, rows - kBlock), 0); y < std::min(top + kBlock, rows);
           ++y) {
        for (int x = std::max(std::min(left, cols - kBlock), 0); x < std::min(left + kBlock, cols);
             ++x) {
          one.Add(first(y, x));
          other.Add(second(y, x));
          difference.Add(first(y, x) - second(y, x));
        }
      }
      const float change = std::max(difference.high, -difference.low);
      if (change > 12 * kLevel + 0.35F * std::max(one.Range(), other.Range())) return false;
      // Compression only removes detail, but the difference of two noises exceeds either.
      const double own = std::max(one.Variance(), other.Variance());
      noisy_blocks += difference.Variance() > 1.3 * own + rounding ? 1 : 0;
      unshared += difference.Variance() - rounding;
      detail += own;
      changes.emplace_back(change, own);
    }
  }
  // A defect on a busy surface shows against how well the rest agrees. Resampling errs unevenly
  // too, so this is asked only of images that could be from one camera.
  const bool is_same_size =
      a.original.width == b.original.width && a.original.height == b.original.height;
  const double typical = std::max(unshared, 0.0) / Size(changes);
  const bool has_outlier =
      is_same_size && std::ranges::any_of(changes, [&](const auto& block) {
        const double busyness = block.second * Size(changes) / (detail + rounding);
        return block.first > 12 * kLevel + 5 * std::sqrt(typical * std::max(busyness, 1.0));
      });
  return !has_outlier && unshared <= 0.15 * detail && noisy_blocks <= Size(changes) / 10 &&
         HaveOneColour(a, b);
}

}  // namespace patchlex
