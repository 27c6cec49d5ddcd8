#pragma once

#include <memory>
#include <span>

#include "pipeline/block_table.h"
#include "pipeline/describer.h"
#include "pipeline/faults.h"
#include "pipeline/learnt_coder.h"

namespace patchlex {

// One way from an input to a pooled vector. Blocks may share their learnt parts.
struct Block : BlockPlan {
  Block(BlockPlan plan, std::shared_ptr<const DescriptorTransform> transform,
        std::shared_ptr<const LearntCoder> learnt);

  std::shared_ptr<const DescriptorTransform> transform;
  std::shared_ptr<const LearntCoder> learnt;
  Pyramid pyramid;
};

// An input's vector lists its blocks' vectors, each times the square root of the block's weight.
struct Encoder {
  int vector_size() const;

  Config config;
  bool reads_images;  // Or was learnt on the caller's own descriptors.
  std::vector<Block> blocks;
};

// One worker's buffers. Each stage runs once for all the blocks that agree up to it.
class EncodingWorker {
 public:
  // The encoders must outlive this.
  explicit EncodingWorker(std::span<const Encoder> encoders);

  // Returns the input's fault, as CatchNamed() does.
  [[nodiscard]] std::exception_ptr Encode(const Input& input, const Survey* survey, int item);

  // Of the last input.
  std::span<const float> vector(int encoder = 0) const { return vectors_[encoder]; }

  // The time so far that an encoder would have taken alone.
  double seconds(int encoder) const { return seconds_[encoder]; }

 private:
  struct Task {
    const Block* block;
    int encoder;
    int offset;
  };

  void EncodeWithSameCodes(std::span<const Task> tasks);
  std::span<float> VectorOf(const Task& task);

  std::span<const Encoder> encoders_;
  std::vector<Task> tasks_;
  Describer describer_;
  StageMemo transform_memo_;
  kernels::PaddedMatrix buffer_;
  FloatView transformed_;
  std::vector<std::vector<float>> vectors_;
  std::vector<std::map<std::string, double>> stage_seconds_;  // Per encoder, on this input.
  std::vector<double> seconds_;
};

}  // namespace patchlex
