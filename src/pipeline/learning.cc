#include "pipeline/learning.h"

#include "pipeline/cache.h"
#include "pipeline/safetensors.h"
#include "pipeline/sampling.h"

namespace patchlex {
namespace {

// Keeps each stage's result for the next block, so blocks should come in the order of their keys.
class BlockLearner {
 public:
  Block Learn(const BlockPlan& plan, Items sampled, const Context& context) {
    const Config& config = plan.config;
    const auto stage = [&](Stage name, const auto& compute) {
      memos_[static_cast<int>(name)].Ensure(config.Key(name), compute);
    };
    stage(Stage::kSample, [&] { sample_ = SampleDescriptors(config, sampled, context); });
    stage(Stage::kDescriptor, [&] {
      transform_ = std::make_shared<DescriptorTransform>(
          config.descriptor, sample_.values.cols(),
          DescriptorTransform::Learn(config.descriptor, sample_.values));
      points_ = transform_->Apply(sample_.view(), buffer_).values;
    });
    stage(Stage::kCodebook,
          [&] { words_ = KMeans(config.codebook, points_, config.sample.seed, context); });
    stage(Stage::kRefinement, [&] {
      RefineWords(config.refinement, points_, config.codebook.search, context, refined_ = words_);
    });
    stage(Stage::kCoder, [&] {
      const Learning learning{points_, config.sample.seed, false, context};
      learnt_ =
          std::make_shared<LearntCoder>(config, LearntCoder::Learn(config, refined_, learning));
    });
    return {plan, transform_, learnt_};
  }

 private:
  std::array<StageMemo, kStageNames.size()> memos_;
  Descriptors sample_;
  std::shared_ptr<const DescriptorTransform> transform_;
  kernels::PaddedMatrix buffer_;
  FloatView points_;
  Matrix<float> words_;
  Matrix<float> refined_;
  std::shared_ptr<const LearntCoder> learnt_;
};

Block LearnOrRecall(const BlockPlan& plan, std::vector<Item> sampled, BlockLearner& learner,
                    const Context& context) {
  const Cache cache(context);
  const Config& config = plan.config;
  if (!cache.is_on()) return learner.Learn(plan, sampled, context);
  for (Item& item : sampled) {
    if (item.survey->content.empty())
      item.survey = nullptr;  // Its picture may be of an older file.
  }
  const auto key_of = [&](bool reads_again) {
    std::string key = "codebook " + config.Key(Stage::kCoder);
    for (const auto& [input, survey, number] : sampled)
      key += reads_again || survey == nullptr ? ContentOf(*input) : survey->content;
    return key;
  };
  const std::string key = key_of(false);
  if (const std::optional<std::string> bytes = cache.Get(key)) {
    Tensors tensors = ReadTensors(*bytes);
    return BlockFrom(plan, DimensionOf(config, *sampled[0].input), "", tensors);
  }
  Block block = learner.Learn(plan, sampled, context);
  if (key_of(true) == key) cache.Put(key, LearntBytes(block));
  return block;
}

}  // namespace

std::vector<Encoder> LearnEncoders(std::span<const Config> configs, std::span<const Input> inputs,
                                   Surveys surveys, const Context& context) {
  const std::vector<Item> items = ItemsOf(inputs, surveys);
  const bool reads_images = AreImages(items);
  std::vector<Encoder> encoders;
  std::vector<BlockPlan> plans;
  std::vector<int> owners;
  for (const Config& config : configs) {
    encoders.push_back({Resolve(config, surveys), reads_images, {}});
    std::ranges::move(PlanBlocks(encoders.back().config, reads_images), std::back_inserter(plans));
    owners.resize(plans.size(), Size(encoders) - 1);
  }
  std::vector<int> order = Iota(Size(plans));
  std::ranges::stable_sort(order, {}, [&](int i) { return plans[i].config.Key(Stage::kCoder); });

  BlockLearner learner;
  std::vector<std::optional<Block>> blocks(plans.size());
  std::vector<std::exception_ptr> errors(plans.size());
  for (int last = -1; const int i : order) {
    const BlockPlan& plan = plans[i];
    const bool is_auto = configs[owners[i]].is_auto();
    if (last >= 0 && plans[last].config.Key(Stage::kCoder) == plan.config.Key(Stage::kCoder)) {
      if (const std::optional<Block>& same = blocks[last])
        blocks[i].emplace(plan, same->transform, same->learnt);
      errors[i] = errors[last];
    } else {
      try {
        blocks[i] = LearnOrRecall(plan, SampledItems(plan.config, items), learner,
                                  context.WithPrefix(is_auto ? "Block " + plan.kind() + ": " : ""));
      } catch (const DataError& error) {
        errors[i] = std::current_exception();
        if (is_auto)
          context.Remark(fmt::format("the block '{}' is left out: {}", plan.kind(), error.what()));
      }
    }
    if (!is_auto) ThrowIf(errors[i]);
    last = i;
  }
  for (int i = 0; i < Size(blocks); ++i) {
    if (std::optional<Block>& block = blocks[i])
      encoders[owners[i]].blocks.push_back(std::move(*block));
  }
  for (int i = 0; i < Size(blocks); ++i) {
    if (encoders[owners[i]].blocks.empty()) ThrowIf(errors[i]);
  }
  return encoders;
}

std::string LearntBytes(const Block& block) {
  TensorViews tensors;
  block.AddTensors("", tensors);
  return WriteSafetensors({{"options", block.config.Key(Stage::kCoder)}}, tensors);
}

}  // namespace patchlex
