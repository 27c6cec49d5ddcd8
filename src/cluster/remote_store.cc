#include "cluster/remote_store.h"

#include "linalg/large_matrices.h"

namespace patchlex {
namespace {

using Kind = tasks::Multiply::Kind;

constexpr std::string_view kMultiplying = "Multiplying vectors";

}  // namespace

std::vector<Cluster::Future> RemoteStore::Shards(int first_row, int rows) const {
  const int step = shape_.shard_rows();
  return {shards_.begin() + first_row / step, shards_.begin() + DivideUp(first_row + rows, step)};
}

void RemoteStore::Assemble(std::span<const Piece> pieces, MatrixView<float> whole,
                           const Context& context) const {
  for (int done = 0; const auto& [future, row, col] : pieces) {
    const auto part = tasks::Fetch<Matrix<float>>(cluster_, future,
                                                  {kMultiplying, done++, Size(pieces)}, context);
    Copy(part, whole.Rows(row, part.rows()).Cols(col, part.cols()));
  }
}

// A task per pair of bands of shards.
kernels::PaddedMatrix RemoteStore::Gram(int rows, const Context& context) const {
  const int band = RoundUp(std::min(DivideUp(rows, 2), 1024), shape_.shard_rows());
  std::vector<Piece> pieces;
  for (int row = 0; row < rows; row += band) {
    for (int col = 0; col <= row; col += band) {
      tasks::Multiply task = Task(Kind::kGram, std::min(band, rows - row));
      task.first_row = col < row ? band : 0;
      std::vector<Cluster::Future> inputs = Shards(col, task.first_row);
      std::ranges::copy(Shards(row, task.rows), std::back_inserter(inputs));
      pieces.push_back({tasks::Submit(cluster_, task, inputs), row, col});
    }
  }
  kernels::PaddedMatrix gram;
  gram.Reset(rows, rows);
  Assemble(pieces, gram, context);
  CopyLowerToUpper(gram);
  return gram;
}

Matrix<float> RemoteStore::Scores(FloatView w, int rows, const Context& context) const {
  const Cluster::Future held = tasks::Submit(cluster_, tasks::Hold{Serialized(Matrix<float>(w))});
  const int step = shape_.shard_rows();
  std::vector<Piece> pieces;
  for (int row = 0; row < rows; row += step) {
    pieces.push_back({tasks::Submit(cluster_, Task(Kind::kScores, std::min(step, rows - row)),
                                    {{shards_[row / step], held}}),
                      0, row});
  }
  Matrix<float> scores(w.rows(), rows);
  Assemble(pieces, scores, context);
  return scores;
}

Matrix<float> RemoteStore::Combine(FloatView b, const Context& context) const {
  const int step = shape_.shard_rows();
  std::vector<Cluster::Future> groups;
  std::vector<Cluster::Future> parts;
  for (int row = 0; row < b.cols(); row += step) {
    tasks::Multiply task = Task(Kind::kCombine, 0);
    task.factor = Matrix<float>(b.Cols(row, step));
    parts.push_back(tasks::Submit(cluster_, task, Shards(row, 1)));
    if (Size(parts) == StoreShape::kShardsPerGroup || row + step >= b.cols())
      groups.push_back(tasks::Submit(cluster_, tasks::Sum(), std::exchange(parts, {})));
  }
  const Cluster::Future total =
      Size(groups) == 1 ? groups[0] : tasks::Submit(cluster_, tasks::Sum(), groups);
  return tasks::Fetch<Matrix<float>>(cluster_, total, {kMultiplying, 0, 1}, context);
}

Matrix<float> RemoteStore::Columns(std::span<const int> columns, int rows,
                                   const Context& context) const {
  const int step = shape_.shard_rows();
  std::vector<Piece> pieces;
  for (int row = 0; row < rows; row += step) {
    tasks::Multiply task = Task(Kind::kColumns, std::min(step, rows - row));
    task.columns.assign(columns.begin(), columns.end());
    pieces.push_back({tasks::Submit(cluster_, task, Shards(row, 1)), row, 0});
  }
  Matrix<float> picked(rows, Size(columns));
  Assemble(pieces, picked, context);
  return picked;
}

}  // namespace patchlex
