#include "pipeline/learning.h"

#include "pipeline/sampling.h"

namespace patchlex {
namespace {

// Keeps each stage's result for the next block, so blocks should come in the order of their keys.
class BlockLearner {
 public:
  Block Learn(const BlockPlan& plan, const Screened& items, const Context& context) {
    const Config& config = plan.config;
    const auto stage = [&](Stage name, const auto& compute) {
      memos_[static_cast<int>(name)].Ensure(config.Key(name), compute);
    };
    stage(Stage::kSample, [&] { sample_ = SampleDescriptors(config, items, context); });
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

}  // namespace

std::vector<Encoder> LearnEncoders(std::span<const Config> configs, const Screened& items,
                                   const Context& context) {
  const bool reads_images = std::ranges::any_of(items.dataset.inputs, [](const Input& input) {
    return !std::holds_alternative<DescriptorView>(input);
  });
  std::vector<Encoder> encoders;
  std::vector<BlockPlan> plans;
  std::vector<int> owners;
  for (const Config& config : configs) {
    encoders.push_back({Resolve(config, items.surveys), reads_images, {}});
    std::ranges::move(PlanBlocks(encoders.back().config, reads_images), std::back_inserter(plans));
    owners.resize(plans.size(), Size(encoders) - 1);
  }
  std::vector<int> order = Iota(Size(plans));
  std::ranges::stable_sort(order, {}, [&](int i) { return plans[i].config.Key(Stage::kCoder); });

  BlockLearner learner;
  std::vector<std::optional<Block>> blocks(plans.size());
  std::vector<std::exception_ptr> errors(plans.size());
  for (const int i : order) {
    const bool is_auto = configs[owners[i]].is_auto();
    const std::string kind = plans[i].name.substr(0, plans[i].name.find(' '));
    try {
      blocks[i] =
          learner.Learn(plans[i], items, context.WithPrefix(is_auto ? "Block " + kind + ": " : ""));
    } catch (const DataError&) {
      if (!is_auto) throw;
      errors[i] = std::current_exception();
    }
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

std::vector<double> EncodeEach(std::string_view stage, std::span<const Encoder> encoders,
                               std::span<const Input> inputs, Surveys surveys,
                               const Context& context,
                               const std::function<void(int, const EncodingWorker&)>& take) {
  std::vector<std::optional<EncodingWorker>> workers(context.threads());
  context.ForEach(stage, Size(inputs), [&](int item, int number) {
    std::optional<EncodingWorker>& worker = workers[number];
    if (!worker) worker.emplace(encoders);
    ThrowIf(worker->Encode(inputs[item], surveys.empty() ? nullptr : surveys[item].get(), item));
    take(item, *worker);
  });
  std::vector<double> seconds(encoders.size());
  for (const auto& worker : workers) {
    for (int e = 0; worker && e < Size(seconds); ++e) seconds[e] += worker->seconds(e);
  }
  return seconds;
}

std::vector<Matrix<float>> EncodeInputs(std::span<const Encoder> encoders,
                                        std::span<const Input> inputs, Surveys surveys,
                                        const Context& context) {
  std::vector<Matrix<float>> vectors(encoders.size());
  for (int e = 0; e < Size(encoders); ++e)
    vectors[e].Resize(Size(inputs), encoders[e].vector_size());
  EncodeEach("Encoding", encoders, inputs, surveys, context,
             [&](int item, const EncodingWorker& worker) {
               for (int e = 0; e < Size(vectors); ++e)
                 std::ranges::copy(worker.vector(e), vectors[e][item].begin());
             });
  return vectors;
}

}  // namespace patchlex
