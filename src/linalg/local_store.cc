#include "linalg/local_store.h"

#include "kernels/vector_ops.h"
#include "linalg/gram.h"
#include "linalg/large_matrices.h"

namespace patchlex {
namespace {

constexpr int kSlabCols = 4 * kRun;
constexpr int kTileRows = 192;

}  // namespace

struct LocalStore::Slab {
  std::size_t start;  // The bytes of a row that come before it.
  int first;          // Column.
  int cols;
  float factor;
};

// Some rows of a slab, in a buffer of its own.
class LocalStore::Tile {
 public:
  Tile(const LocalStore& store, const Slab& slab)
      : store_(store), slab_(slab), stride_(PackedSize(slab.cols, store.shape_.precision)) {}

  void Load(int first_row, int rows) {
    bytes_.resize(std::max(bytes_.size(), rows * stride_));
    for (int done = 0, count = 0; done < rows; done += count) {
      const auto [part, row] = std::div(first_row + done, store_.part_rows_);
      const int held = std::min(store_.part_rows_, store_.rows() - part * store_.part_rows_);
      count = std::min(rows - done, held - row);
      store_.parts_[part].Read(slab_.start * held + row * stride_,
                               std::span(bytes_).subspan(done * stride_, count * stride_));
    }
  }

  // The run from the slab's column `first`. It lasts until this thread's next call.
  const kernels::PaddedMatrix& Run(int first_row, int rows, int first) const {
    thread_local kernels::PaddedMatrix run;
    const int cols = std::min(kRun, slab_.cols - first);
    cols == kRun ? run.Resize(rows, cols) : run.Reset(rows, cols);
    for (int i = 0; i < rows; ++i)
      Unpack(&bytes_[(first_row + i) * stride_], store_.shape_.precision, first, slab_.factor,
             run[i]);
    return run;
  }

 private:
  const LocalStore& store_;
  const Slab& slab_;
  std::size_t stride_;
  std::vector<char, internal::BufferAllocator<char>> bytes_;
};

LocalStore::LocalStore(const StoreShape& shape, const std::filesystem::path& folder)
    : VectorStore(shape), part_rows_(shape.rows), shard_rows_(shape.shard_rows()) {
  parts_.emplace_back(shape.rows * shape.row_bytes(), folder);
}

LocalStore::LocalStore(FloatView vectors, Precision precision)
    : LocalStore(StoreShape{vectors.rows(), {vectors.cols()}, precision}) {
  for (int i = 0; i < rows(); ++i) Set(i, 0, Pack(vectors[i], precision));
}

LocalStore::LocalStore(const StoreShape& whole, std::span<const std::string_view> shards)
    : VectorStore({0, whole.blocks, whole.precision}),
      part_rows_(whole.shard_rows()),
      shard_rows_(part_rows_) {
  for (const std::string_view shard : shards) {
    parts_.emplace_back(shard);
    shape_.rows += static_cast<int>(shard.size() / whole.row_bytes());
  }
}

void LocalStore::Set(int row, int block, std::string_view packed) {
  std::size_t start = 0;
  for (int b = 0; b < block; ++b) start += PackedSize(shape_.blocks[b], shape_.precision);
  const std::size_t step = PackedSize(kSlabCols, shape_.precision);
  for (std::size_t at = 0; at < packed.size(); at += step) {
    const std::string_view own = packed.substr(at, step);
    parts_[0].Write((start + at) * rows() + row * own.size(), own);
  }
}

std::vector<LocalStore::Slab> LocalStore::Slabs() const {
  std::vector<Slab> slabs;
  std::size_t start = 0;
  for (int b = 0, first = 0; b < Size(weights_); ++b) {
    for (int left = shape_.blocks[b]; left > 0; left -= kSlabCols) {
      const int cols = std::min(left, kSlabCols);
      if (weights_[b] > 0)
        slabs.push_back({start, std::exchange(first, first + cols), cols, std::sqrt(weights_[b])});
      start += PackedSize(cols, shape_.precision);
    }
  }
  return slabs;
}

kernels::PaddedMatrix LocalStore::LowerGram(int first_row, int rows, int cols,
                                            const Context& context) const {
  kernels::PaddedMatrix gram;
  gram.Reset(rows, cols);
  for (const Slab& slab : Slabs()) {
    Tile tile(*this, slab);
    tile.Load(0, first_row + rows);
    AddLinearGram([&](int row, int count, int first) { return tile.Run(row, count, first).view(); },
                  slab.cols, first_row, gram,
                  context.Within({"Comparing vectors", slab.first, this->cols()}));
  }
  return gram;
}

kernels::PaddedMatrix LocalStore::Gram(int rows, const Context& context) const {
  kernels::PaddedMatrix gram = LowerGram(0, rows, rows, context);
  CopyLowerToUpper(gram);
  return gram;
}

Matrix<float> LocalStore::Scores(FloatView w, int rows, const Context& context) const {
  const std::vector<Slab> slabs = Slabs();
  Matrix<float> scores(w.rows(), rows);
  context.ForEachRange("Scoring vectors", rows, kTileRows, [&](int first_row, int count) {
    kernels::PackedVectors machines;
    kernels::PaddedMatrix sums;
    sums.Reset(count, w.rows());
    for (const Slab& slab : slabs) {
      Tile tile(*this, slab);
      tile.Load(first_row, count);
      for (int first = 0; first < slab.cols; first += kRun) {
        const kernels::PaddedMatrix& run = tile.Run(0, count, first);
        machines.Pack(w.Cols(slab.first + first, run.cols()));
        kernels::Multiply(run, machines, sums, sums);
      }
    }
    Transpose(sums, scores.view().Cols(first_row, count));
  });
  return scores;
}

Matrix<float> LocalStore::Combine(FloatView b, const Context& context) const {
  const std::vector<Slab> slabs = Slabs();
  const int rows = b.cols();
  Matrix<float> total(b.rows(), cols());
  context.ForEach("Combining vectors", Size(slabs), [&](int s, int /*worker*/) {
    const Slab& slab = slabs[s];
    Tile tile(*this, slab);
    kernels::PaddedMatrix group;
    kernels::PaddedMatrix shard;
    for (int start = 0, number = 0; start < rows; start += shard_rows_) {
      if (number++ % StoreShape::kShardsPerGroup == 0) group.Reset(b.rows(), slab.cols);
      shard.Reset(b.rows(), slab.cols);
      const int end = std::min(start + shard_rows_, rows);
      for (int row = start; row < end; row += kTileRows) {
        const int count = std::min(kTileRows, end - row);
        tile.Load(row, count);
        for (int first = 0; first < slab.cols; first += kRun) {
          const MatrixView<float> sums = shard.view().Cols(first, kRun);
          kernels::Multiply(b.Cols(row, count), tile.Run(0, count, first), sums, sums);
        }
      }
      kernels::AddScaled(1, shard.values(), group.values());
      if (number % StoreShape::kShardsPerGroup != 0 && end < rows) continue;
      for (int i = 0; i < b.rows(); ++i)
        kernels::AddScaled(1, group[i], total[i].subspan(slab.first, slab.cols));
    }
  });
  return total;
}

Matrix<float> LocalStore::Columns(std::span<const int> columns, int rows,
                                  const Context& context) const {
  const std::vector<Slab> slabs = Slabs();
  Matrix<float> picked(rows, Size(columns));
  context.ForEachRange("Reading vectors", rows, kTileRows, [&](int first_row, int count) {
    int j = 0;
    for (const Slab& slab : slabs) {
      Tile tile(*this, slab);
      tile.Load(first_row, count);
      for (int first = 0; first < slab.cols; first += kRun) {
        const kernels::PaddedMatrix& run = tile.Run(0, count, first);
        const int start = slab.first + first;
        const int from = j;
        while (j < Size(columns) && columns[j] < start + run.cols()) ++j;
        for (int i = 0; i < count; ++i) {
          for (int k = from; k < j; ++k) picked(first_row + i, k) = run(i, columns[k] - start);
        }
      }
    }
  });
  return picked;
}

}  // namespace patchlex
