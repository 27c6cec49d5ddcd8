// What a machine can be asked to do. Each task runs a stage of one machine's pipeline on a part of
// the items.

#pragma once

#include "cluster/wire.h"
#include "patchlex/cluster.h"
#include "pipeline/encoding.h"

namespace patchlex::tasks {

using Inputs = std::span<const Parcel* const>;

// Gives its own bytes. The scheduler keeps a task, so unlike a result these outlive any machine.
struct Hold {
  static constexpr std::string_view kName = "hold";
  std::string Run(Inputs inputs);
  void serialize(auto& archive) { archive(bytes); }

  std::string bytes;
};

struct Read {
  struct Result {
    void serialize(auto& archive) {
      archive(cereal::binary_data(&glance, sizeof(glance)), content, fault);
    }
    Glance glance;
    std::string content;
    Fault fault;
  };

  static constexpr std::string_view kName = "read";
  std::string Run(Inputs inputs);  // A Result per item.
  void serialize(auto& archive) { archive(batch, options, cache); }

  Batch batch;
  std::vector<std::string> options;
  std::string cache;
};

struct Sample {
  static constexpr std::string_view kName = "sample";
  std::string Run(Inputs inputs);  // Descriptors.
  void serialize(auto& archive) { archive(batch, options, plan); }

  Batch batch;
  std::string options;
  DrawPlan plan;
};

// Takes a model.
struct Predict {
  struct Result {
    void serialize(auto& archive) { archive(values, novelty, fault); }
    std::vector<float> values;
    float novelty = 0;
    Fault fault;
  };

  static constexpr std::string_view kName = "predict";
  std::string Run(Inputs inputs);  // A Result per item.
  void serialize(auto& archive) { archive(batch, output); }

  Batch batch;
  Output output;
};

// Takes a model, and gives a shard of a store.
struct Encode {
  static constexpr std::string_view kName = "encode";
  std::string Run(Inputs inputs);
  void serialize(auto& archive) { archive(batch, precision, cache); }

  Batch batch;
  Precision precision;
  std::string cache;
};

// One of VectorStore's products, on the shards that it takes. Each gives a Matrix<float>.
struct Multiply {
  enum class Kind { kGram, kScores, kCombine, kColumns };

  static constexpr std::string_view kName = "multiply";
  std::string Run(Inputs inputs);
  void serialize(auto& archive) { archive(kind, shape, weights, rows, first_row, factor, columns); }

  Kind kind;
  StoreShape shape;
  std::vector<float> weights;
  int rows;
  int first_row = 0;          // For kGram: its rows start here, and its columns are those before.
  Matrix<float> factor = {};  // B. W is the last input, as all the shards share it.
  std::vector<int> columns = {};
};

// Of matrices, in order.
struct Sum {
  static constexpr std::string_view kName = "sum";
  std::string Run(Inputs inputs);
  void serialize(auto& /*archive*/) {}
};

using Task = std::variant<Hold, Read, Sample, Predict, Encode, Multiply, Sum>;

Cluster::Future Submit(Cluster& cluster, const Task& task,
                       std::span<const Cluster::Future> inputs = {});

// Keeps reporting `progress`, so that the job can be cancelled.
void Await(Cluster& cluster, const Cluster::Future& future, const Progress& progress,
           const Context& context);

template <typename Result>
Result Fetch(Cluster& cluster, const Cluster::Future& future, const Progress& progress,
             const Context& context) {
  Await(cluster, future, progress, context);
  return Deserialized<Result>(cluster.Fetch(future));
}

}  // namespace patchlex::tasks
