#include "pipeline/encoder.h"

#include <cmath>

#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

struct Poolers final : CodeSink {
  void Add(int descriptor, const Code& code) override {
    for (Pooler& pooler : each) pooler.Add(descriptor, code);
    if (!kept.empty()) kept[descriptor] = StoredCode(code);
  }
  std::vector<Pooler> each;
  std::vector<StoredCode> kept;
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

void Block::AddTensors(const std::string& prefix, TensorViews& tensors) const {
  AddPrefixed(prefix + "descriptor.", transform->tensors(), tensors);
  AddPrefixed(prefix + "codebook.", learnt->tensors(), tensors);
}

Block BlockFrom(const BlockPlan& plan, int dimension, const std::string& prefix, Tensors& tensors) {
  GetTensor(tensors, prefix + "codebook.words", plan.config.codebook.words, kAnySize);
  return {plan,
          std::make_shared<DescriptorTransform>(plan.config.descriptor, dimension,
                                                TakePrefixed(prefix + "descriptor.", tensors)),
          std::make_shared<LearntCoder>(plan.config, TakePrefixed(prefix + "codebook.", tensors))};
}

std::vector<float> Encoder::weights() const {
  std::vector<float> weights(blocks.size());
  std::ranges::transform(blocks, weights.begin(), &Block::weight);
  return weights;
}

int Encoder::vector_size() const {
  int size = 0;
  for (const Block& block : blocks) {
    if ((size += block.pyramid.size()) > Pyramid::kMaxSize)
      Fail<OptionError>("the blocks have over {} values per image", Pyramid::kMaxSize);
  }
  return size;
}

EncodingWorker::EncodingWorker(std::span<const Encoder> encoders, Observer observer)
    : encoders_(encoders), observer_(std::move(observer)) {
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

std::exception_ptr EncodingWorker::Encode(const Item& item) {
  describer_.Start(*item.input, item.survey);
  return CatchNamed(*item.input, item.number, [&] { EncodeStarted(); });
}

void EncodingWorker::Encode(const Picture& picture) {
  describer_.Start(picture);
  EncodeStarted();
}

StageSeconds EncodingWorker::Seconds(int encoder) const {
  StageSeconds sums;
  for (const auto& [key, seconds] : seconds_[encoder]) sums[key.first] += seconds;
  return sums;
}

void EncodingWorker::EncodeStarted() {
  transform_memo_.Forget();
  seconds_.assign(encoders_.size(), {});
  if (!encoders_[0].reads_images && describer_.given() == nullptr)
    Fail<DataError>("it is an image, but the model was trained on descriptors");
  for (const Encoder& encoder : encoders_) describer_.CheckFits(encoder.config);
  for (auto first = tasks_.begin(), last = first; first != tasks_.end(); first = last) {
    last = std::find_if(first, tasks_.end(), [&](const Task& task) {
      return task.block->learnt != first->block->learnt ||
             task.block->config.Key(Stage::kRegions) != first->block->config.Key(Stage::kRegions);
    });
    EncodeWithSameCodes({first, last});
  }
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
  if (observer_) poolers.kept.resize(descriptors.values.rows());
  for (const Task& task : tasks)
    poolers.each.emplace_back(task.block->pyramid, coder, descriptors, VectorOf(task));
  if (descriptors.values.rows() > 0) coder.Encode(descriptors, poolers);
  for (const Task& task : tasks) {
    task.block->pyramid.Normalize(VectorOf(task));
    kernels::Scale(std::sqrt(task.block->weight), VectorOf(task), VectorOf(task));
  }

  for (const Task& task : tasks) {
    auto& seconds = seconds_[task.encoder];
    for (const auto& [stage, memo] : describer_.used())
      seconds[{stage, memo->key()}] = memo->seconds();
    seconds[{Stage::kDescriptor, transform_memo_.key()}] = transform_memo_.seconds();
    seconds[{Stage::kCoder, lead.config.Key(Stage::kRegions)}] = stopwatch.Seconds();
  }
  if (observer_) observer_({tasks, descriptors, poolers.kept, describer_.patches()});
}

}  // namespace patchlex
