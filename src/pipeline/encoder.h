#pragma once

#include <memory>
#include <span>

#include "coding/stored_codes.h"
#include "pipeline/block_table.h"
#include "pipeline/describer.h"
#include "pipeline/faults.h"
#include "pipeline/learnt_coder.h"

namespace patchlex {

// One way from an input to a pooled vector. Blocks may share their learnt parts.
struct Block : BlockPlan {
  Block(BlockPlan plan, std::shared_ptr<const DescriptorTransform> transform,
        std::shared_ptr<const LearntCoder> learnt);

  void AddTensors(const std::string& prefix, TensorViews& tensors) const;

  std::shared_ptr<const DescriptorTransform> transform;
  std::shared_ptr<const LearntCoder> learnt;
  Pyramid pyramid;
};

// Takes back what AddTensors() gave, and checks it. `dimension` is that of the descriptors.
Block BlockFrom(const BlockPlan& plan, int dimension, const std::string& prefix, Tensors& tensors);

// An input's vector lists its blocks' vectors, each times the square root of the block's weight.
struct Encoder {
  int vector_size() const;
  std::vector<float> weights() const;

  Config config;
  bool reads_images;  // Or was learnt on the caller's own descriptors.
  std::vector<Block> blocks;
};

// Seconds by stage. Coding and pooling run as one, under Stage::kCoder.
using StageSeconds = std::map<Stage, double>;

// One worker's buffers. Each stage runs once for all the blocks that agree up to it.
class EncodingWorker {
 public:
  struct Task {
    const Block* block;
    int encoder;
    int offset;  // In the encoder's vector.
  };

  // What the blocks that share their codes have just pooled.
  struct Pooled {
    std::span<const Task> tasks;
    DescriptorView descriptors;  // As the coder read them.
    std::span<const StoredCode> codes;
    const Patches* patches;  // Null if the input is descriptors.
  };
  using Observer = std::function<void(const Pooled&)>;

  // The encoders must outlive this. Codes are kept only for an observer.
  explicit EncodingWorker(std::span<const Encoder> encoders, Observer observer = {});

  // Returns the input's fault, as CatchNamed() does.
  [[nodiscard]] std::exception_ptr Encode(const Item& item);

  // For a picture that was made by the encoders' image options. Throws its fault.
  void Encode(const Picture& picture);

  // Of the last input.
  std::span<const float> vector(int encoder = 0) const { return vectors_[encoder]; }

  // What an encoder would have taken alone, on the last input.
  StageSeconds Seconds(int encoder) const;

 private:
  void EncodeStarted();
  void EncodeWithSameCodes(std::span<const Task> tasks);
  std::span<float> VectorOf(const Task& task);

  std::span<const Encoder> encoders_;
  Observer observer_;
  std::vector<Task> tasks_;
  Describer describer_;
  StageMemo transform_memo_;
  kernels::PaddedMatrix buffer_;
  FloatView transformed_;
  std::vector<std::vector<float>> vectors_;
  std::vector<std::map<std::pair<Stage, std::string>, double>> seconds_;  // By encoder and key.
};

// A worker per thread, made when it is first asked for.
class WorkerPool {
 public:
  WorkerPool(std::span<const Encoder> encoders, int threads)
      : encoders_(encoders), workers_(threads) {}

  EncodingWorker& operator[](int number) {
    std::optional<EncodingWorker>& worker = workers_[number];
    return worker ? *worker : worker.emplace(encoders_);
  }

 private:
  std::span<const Encoder> encoders_;
  std::vector<std::optional<EncodingWorker>> workers_;
};

}  // namespace patchlex
