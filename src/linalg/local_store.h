// Vectors in this machine's memory or on its disk. They lie slab by slab: a few runs of columns,
// for all the rows. So every product reads long stretches, and holds only one of them per thread.

#pragma once

#include "core/scratch.h"
#include "linalg/vector_store.h"

namespace patchlex {

class LocalStore final : public VectorStore {
 public:
  // To be filled by Set(): in memory, or in `folder` if one is given.
  explicit LocalStore(const StoreShape& shape, const std::filesystem::path& folder = {});

  // A copy, as one block.
  explicit LocalStore(FloatView vectors, Precision precision = Precision::kFloats);

  // The bytes() of shards of a store of this shape, one after another. They must outlive this.
  LocalStore(const StoreShape& whole, std::span<const std::string_view> shards);

  // From Pack(). Different rows may be set at the same time.
  void Set(int row, int block, std::string_view packed);

  std::string_view bytes() const { return parts_[0].view(); }

  kernels::PaddedMatrix Gram(int rows, const Context& context) const override;
  Matrix<float> Scores(FloatView w, int rows, const Context& context) const override;
  Matrix<float> Combine(FloatView b, const Context& context) const override;
  Matrix<float> Columns(std::span<const int> columns, int rows,
                        const Context& context) const override;

  // The part of X·Xᵀ that AddLinearGram() fills.
  kernels::PaddedMatrix LowerGram(int first_row, int rows, int cols, const Context& context) const;

 private:
  struct Slab;
  class Tile;

  std::vector<Slab> Slabs() const;

  std::vector<Scratch> parts_;
  int part_rows_;  // Of each but the last.
  int shard_rows_;
};

}  // namespace patchlex
