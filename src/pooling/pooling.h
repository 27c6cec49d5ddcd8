// Spatial pyramid pooling (Lazebnik, Schmid and Ponce). The vector lists the levels in order, each
// level's cells in reading order, and each cell's words. The steps after pooling are, in order:
// power, per-word length, per-cell length, level weights, and the norm of the whole.

#pragma once

#include <array>
#include <string>
#include <vector>

#include "coding/coder.h"

namespace patchlex {

struct PyramidLevel {
  int rows;
  int cols;
  int first_cell;
  float weight;
};

struct PoolingOptions {
  enum class Method { kMax, kSum };
  enum class Norm { kL2, kL1, kNone };

  Method method = Method::kMax;
  std::string pyramid = "1x1,2x2,4x4";
  std::vector<float> level_weights;
  float power = 1;
  bool normalize_words = false;
  bool normalize_cells = false;
  Norm norm = Norm::kL2;

  void Declare(OptionTable& table) {
    table.AddChoice("method", method, {"max", "sum"},
                    "How a cell's codes become one value per word.");
    table.Add("pyramid", pyramid,
              "Grids of cells, as rows x columns. 3x1 is three horizontal bands.");
    table.Add("level_weights", level_weights, {0, 1e6}, "One factor per grid. Empty means equal.");
    table.Add("power", power, {0.01, 1}, "Raise each value's magnitude to this power.");
    table.Add("normalize_words", normalize_words,
              "Give each word's block unit length, in each cell. For fisher and vlad.");
    table.Add("normalize_cells", normalize_cells, "Give each cell's values unit length.");
    table.AddChoice("norm", norm, {"l2", "l1", "none"}, "The norm in which the whole vector is 1.");
  }

  // Throws an OptionError if the pyramid or its weights are malformed.
  std::vector<PyramidLevel> Levels() const;
};

class Pyramid {
 public:
  static constexpr int kMaxSize = 1 << 26;

  // Throws an OptionError if the options do not fit the coder.
  Pyramid(const PoolingOptions& options, int words, const CoderTraits& traits);

  int size() const { return cells_ * cell_size_; }

  int cell_size() const { return cell_size_; }
  bool keeps_maxima() const { return options_.method == PoolingOptions::Method::kMax; }

  // Calls visit(offset) for the cell of each level that holds the position.
  template <typename Visit>
  void ForEachCell(std::array<float, 2> position, const Visit& visit) const {
    const auto along = [](float at, int cells) {
      return std::min(static_cast<int>(at * static_cast<float>(cells)), cells - 1);
    };
    for (const PyramidLevel& level : levels_) {
      visit(cell_size_ * (level.first_cell + along(position[1], level.rows) * level.cols +
                          along(position[0], level.cols)));
    }
  }

  // The code as it is pooled. Its weights may be in `buffer`.
  Code Pooled(Code code, std::vector<float>& buffer) const;

  void Normalize(std::span<float> vector) const;

 private:
  PoolingOptions options_;
  CoderTraits traits_;
  std::vector<PyramidLevel> levels_;
  int cells_;
  int cell_size_ = 0;
};

// Pools one item's codes into `vector`, which it first clears. Follow with Pyramid::Normalize().
class Pooler final : public CodeSink {
 public:
  Pooler(const Pyramid& pyramid, const Coder& coder, const DescriptorView& descriptors,
         std::span<float> vector);

  void Add(int descriptor, const Code& code) override;

 private:
  const Pyramid& pyramid_;
  const Coder& coder_;
  DescriptorView descriptors_;
  std::span<float> vector_;
  std::vector<float> magnitudes_;
};

}  // namespace patchlex
