#pragma once

#include "cluster/tasks.h"

namespace patchlex {

// Vectors whose shards stay on the machines that encoded them. Only products come back.
class RemoteStore final : public VectorStore {
 public:
  // The cluster must outlive this.
  RemoteStore(Cluster& cluster, const StoreShape& shape, std::vector<Cluster::Future> shards)
      : VectorStore(shape), cluster_(cluster), shards_(std::move(shards)) {}

  kernels::PaddedMatrix Gram(int rows, const Context& context) const override;
  Matrix<float> Scores(FloatView w, int rows, const Context& context) const override;
  Matrix<float> Combine(FloatView b, const Context& context) const override;
  Matrix<float> Columns(std::span<const int> columns, int rows,
                        const Context& context) const override;

 private:
  // Where a task's matrix goes in the whole.
  struct Piece {
    Cluster::Future future;
    int row;
    int col;
  };

  tasks::Multiply Task(tasks::Multiply::Kind kind, int rows) const {
    return {kind, shape_, weights_, rows};
  }

  // Those that hold `rows` rows from the start of one.
  std::vector<Cluster::Future> Shards(int first_row, int rows) const;

  void Assemble(std::span<const Piece> pieces, MatrixView<float> whole,
                const Context& context) const;

  Cluster& cluster_;
  std::vector<Cluster::Future> shards_;
};

}  // namespace patchlex
