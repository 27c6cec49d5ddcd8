#include "pipeline/encoder.h"

#include <cmath>

#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

struct Poolers final : CodeSink {
  void Add(int descriptor, const Code& code) override {
    for (Pooler& pooler : each) pooler.Add(descriptor, code);
  }
  std::vector<Pooler> each;
};

}  // namespace

Block::Block(BlockPlan plan, std::shared_ptr<const DescriptorTransform> transform,
             std::shared_ptr<const LearntCoder> learnt)
    : BlockPlan(std::move(plan)),
      transform(std::move(transform)),
      learnt(std::move(learnt)),
      pyramid(this->learnt->MakePyramid(config.pooling)) {
  GetTensor(this->learnt->tensors(), "words", kAnySize, this->transform->output_dimension());
}

int Encoder::vector_size() const {
  int size = 0;
  for (const Block& block : blocks) {
    if ((size += block.pyramid.size()) > Pyramid::kMaxSize)
      Fail<OptionError>("the blocks have over {} values per image", Pyramid::kMaxSize);
  }
  return size;
}

EncodingWorker::EncodingWorker(std::span<const Encoder> encoders)
    : encoders_(encoders), seconds_(encoders.size()) {
  for (int e = 0; e < Size(encoders); ++e) {
    vectors_.emplace_back(encoders[e].vector_size());
    int offset = 0;
    for (const Block& block : encoders[e].blocks) {
      tasks_.push_back({&block, e, offset});
      offset += block.pyramid.size();
    }
  }
  std::ranges::stable_sort(tasks_, {}, [](const Task& task) -> const std::string& {
    return task.block->config.Key(Stage::kRegions);
  });
}

std::exception_ptr EncodingWorker::Encode(const Input& input, const Survey* survey, int item) {
  describer_.Start(input, survey);
  transform_memo_.Forget();
  stage_seconds_.assign(encoders_.size(), {});
  return CatchNamed(input, item, [&] {
    if (!encoders_[0].reads_images && !std::holds_alternative<DescriptorView>(input))
      Fail<DataError>("it is an image, but the model was trained on descriptors");
    for (const Encoder& encoder : encoders_) describer_.CheckFits(encoder.config);
    for (auto first = tasks_.begin(), last = first; first != tasks_.end(); first = last) {
      last = std::find_if(first, tasks_.end(), [&](const Task& task) {
        return task.block->learnt != first->block->learnt ||
               task.block->config.Key(Stage::kRegions) != first->block->config.Key(Stage::kRegions);
      });
      EncodeWithSameCodes({first, last});
    }
    for (int e = 0; e < Size(seconds_); ++e) {
      for (const auto& [stage, seconds] : stage_seconds_[e]) seconds_[e] += seconds;
    }
  });
}

std::span<float> EncodingWorker::VectorOf(const Task& task) {
  return std::span(vectors_[task.encoder]).subspan(task.offset, task.block->pyramid.size());
}

void EncodingWorker::EncodeWithSameCodes(std::span<const Task> tasks) {
  const Block& lead = *tasks[0].block;
  const Coder& coder = lead.learnt->coder();
  DescriptorView descriptors = describer_.Describe(lead.config, coder.traits().uses_regions);
  transform_memo_.Ensure(lead.config.Key(Stage::kDescriptor), [&] {
    transformed_ = lead.transform->Apply(descriptors, buffer_).values;
  });
  descriptors.values = transformed_;

  const Stopwatch stopwatch;
  Poolers poolers;
  for (const Task& task : tasks)
    poolers.each.emplace_back(task.block->pyramid, coder, descriptors, VectorOf(task));
  if (descriptors.values.rows() > 0) coder.Encode(descriptors, poolers);
  for (const Task& task : tasks) {
    task.block->pyramid.Normalize(VectorOf(task));
    kernels::Scale(std::sqrt(task.block->weight), VectorOf(task), VectorOf(task));
  }

  for (const Task& task : tasks) {
    std::map<std::string, double>& seconds = stage_seconds_[task.encoder];
    for (const StageMemo* memo : describer_.used()) seconds[memo->key()] = memo->seconds();
    seconds[transform_memo_.key()] = transform_memo_.seconds();
    seconds[lead.config.Key(Stage::kRegions)] = stopwatch.Seconds();
  }
}

}  // namespace patchlex
