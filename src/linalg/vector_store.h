// The training vectors X, a row per item, wherever they are: in memory, on disk or on other
// machines. Training needs only the four products below, and each store gives them the same bytes.

#pragma once

#include <cmath>
#include <vector>

#include "kernels/product.h"
#include "linalg/packing.h"
#include "patchlex/context.h"

namespace patchlex {

struct StoreShape {
  // Sums over rows go shard by shard, and then by groups of shards. Machines hold whole shards.
  static constexpr int kShardsPerGroup = 16;
  int shard_rows() const {
    return std::max(16, DivideUp(rows, RoundUp(static_cast<int>(std::sqrt(rows) / 2) + 1, 4)));
  }

  std::size_t row_bytes() const {
    std::size_t bytes = 0;
    for (const int size : blocks) bytes += PackedSize(size, precision);
    return bytes;
  }

  int rows = 0;
  std::vector<int> blocks;  // The number of values in each.
  Precision precision = Precision::kFloats;
};

class VectorStore {
 public:
  virtual ~VectorStore() = default;

  // From now on, a row lists the blocks of positive weight, each times its weight's square root.
  void Weigh(std::vector<float> weights) { weights_ = std::move(weights); }

  int rows() const { return shape_.rows; }
  int cols() const {
    int cols = 0;
    for (int b = 0; b < Size(weights_); ++b) cols += weights_[b] > 0 ? shape_.blocks[b] : 0;
    return cols;
  }

  // Each of these takes X to be its first `rows` rows.

  // X·Xᵀ.
  virtual kernels::PaddedMatrix Gram(int rows, const Context& context) const = 0;

  // W·Xᵀ.
  virtual Matrix<float> Scores(FloatView w, int rows, const Context& context) const = 0;

  // B·X, for as many rows as B has columns.
  virtual Matrix<float> Combine(FloatView b, const Context& context) const = 0;

  // The given columns of X, which rise.
  virtual Matrix<float> Columns(std::span<const int> columns, int rows,
                                const Context& context) const = 0;

 protected:
  explicit VectorStore(StoreShape shape)
      : shape_(std::move(shape)), weights_(shape_.blocks.size(), 1) {}

  StoreShape shape_;
  std::vector<float> weights_;
};

}  // namespace patchlex
