#include "pooling/pooling.h"

#include <charconv>
#include <cmath>

#include "core/text.h"
#include "features/descriptor_transform.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

constexpr int kMaxLevels = 16;
constexpr int kMaxCellsPerSide = 64;

// 0 if the text is not a valid count.
int ParseCellCount(std::string_view text) {
  int count = 0;
  const bool is_number = std::from_chars(text.begin(), text.end(), count).ptr == text.end();
  return is_number && count > 0 && count <= kMaxCellsPerSide ? count : 0;
}

void NormalizeBlocks(std::span<float> vector, std::size_t size) {
  for (std::size_t first = 0; first < vector.size(); first += size) {
    kernels::NormalizeL2(vector.subspan(first, size));
  }
}

}  // namespace

std::vector<PyramidLevel> PoolingOptions::Levels() const {
  std::vector<PyramidLevel> levels;
  int cells = 0;
  const std::string grids = Lowercase(pyramid);
  for (const std::string_view grid : SplitText(grids, ',')) {
    const auto sides = SplitText(grid, 'x');
    const bool has_sides = sides.size() == 1 || sides.size() == 2;
    levels.push_back({has_sides ? ParseCellCount(sides.front()) : 0,
                      has_sides ? ParseCellCount(sides.back()) : 0, cells, 1});
    cells += levels.back().rows * levels.back().cols;
    if (cells == levels.back().first_cell || Size(levels) > kMaxLevels) {
      levels.clear();
      break;
    }
  }
  if (levels.empty()) {
    Fail<OptionError>(
        "pooling.pyramid must list up to {} grids like 1x1,2x2,3x1, with sides up to {}, got '{}'",
        kMaxLevels, kMaxCellsPerSide, pyramid);
  }
  if (!level_weights.empty() && level_weights.size() != levels.size()) {
    Fail<OptionError>("pooling.level_weights has {} numbers, but pooling.pyramid has {} grids",
                      level_weights.size(), levels.size());
  }
  for (int i = 0; i < Size(level_weights); ++i) levels[i].weight = level_weights[i];
  return levels;
}

Pyramid::Pyramid(const PoolingOptions& options, int words, const CoderTraits& traits)
    : options_(options),
      traits_(traits),
      levels_(options.Levels()),
      cells_(levels_.back().first_cell + levels_.back().rows * levels_.back().cols) {
  if (static_cast<double>(cells_) * words * traits.block_size > kMaxSize) {
    Fail<OptionError>("pooling.pyramid and codebook.words give over {} values per image", kMaxSize);
  }
  cell_size_ = words * traits.block_size;
  if (traits.has_blocks() && options.method == PoolingOptions::Method::kMax) {
    Fail<OptionError>("pooling.method must be sum for a coder that sums residuals");
  }
  if (!traits.has_blocks() && options.normalize_words) {
    Fail<OptionError>("pooling.normalize_words must be false for a coder with one value per word");
  }
}

Code Pyramid::Pooled(Code code, std::vector<float>& buffer) const {
  if (!traits_.pools_magnitudes) return code;
  buffer.resize(code.weights.size());
  std::ranges::transform(code.weights, buffer.begin(), [](float w) { return std::abs(w); });
  return {code.words, buffer};
}

void Pyramid::Normalize(std::span<float> vector) const {
  if (options_.power != 1) kernels::SignedPower(options_.power, vector);
  if (options_.normalize_words) NormalizeBlocks(vector, traits_.block_size);
  if (options_.normalize_cells) NormalizeBlocks(vector, cell_size_);
  for (const PyramidLevel& level : levels_) {
    const std::size_t size = cell_size_;
    const auto values = vector.subspan(size * level.first_cell, size * level.rows * level.cols);
    if (level.weight != 1) kernels::Scale(level.weight, values, values);
  }
  if (options_.norm == PoolingOptions::Norm::kL2) kernels::NormalizeL2(vector);
  if (options_.norm == PoolingOptions::Norm::kL1) kernels::NormalizeL1(vector);
}

Pooler::Pooler(const Pyramid& pyramid, const Coder& coder, const DescriptorView& descriptors,
               std::span<float> vector)
    : pyramid_(pyramid), coder_(coder), descriptors_(descriptors), vector_(vector) {
  std::ranges::fill(vector, 0);
}

void Pooler::Add(int descriptor, const Code& signed_code) {
  const Code code = pyramid_.Pooled(signed_code, magnitudes_);
  pyramid_.ForEachCell(PositionOf(descriptors_, descriptor), [&](int offset) {
    const std::span<float> cell = vector_.subspan(offset, pyramid_.cell_size());
    if (!pyramid_.keeps_maxima()) {
      coder_.Accumulate(descriptors_.values[descriptor], code, cell);
    } else if (code.is_dense()) {
      kernels::KeepMax(code.weights, cell);
    } else {
      for (int i = 0; i < Size(code.words); ++i) {
        cell[code.words[i]] = std::max(cell[code.words[i]], code.weights[i]);
      }
    }
  });
}

}  // namespace patchlex
