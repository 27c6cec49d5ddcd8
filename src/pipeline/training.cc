#include "pipeline/training.h"

#include "pipeline/sampling.h"

namespace patchlex {

std::vector<Encoder> LearnEncoders(std::span<const Config> configs, std::span<const Input> inputs,
                                   const Context& context) {
  const bool reads_images = std::ranges::any_of(
      inputs, [](const Input& input) { return !std::holds_alternative<DescriptorView>(input); });
  std::array<StageMemo, kStageNames.size()> memos;
  Descriptors sample;
  std::shared_ptr<const DescriptorTransform> transform;
  kernels::PaddedMatrix buffer;
  FloatView points;
  Matrix<float> words;
  Matrix<float> refined;
  std::shared_ptr<const LearntCoder> learnt;

  std::vector<Encoder> encoders;
  for (const Config& config : configs) {
    const auto stage = [&](Stage name, const auto& compute) {
      memos[static_cast<int>(name)].Ensure(config.Key(name), compute);
    };
    stage(Stage::kSample, [&] { sample = SampleDescriptors(config, inputs, context); });
    stage(Stage::kDescriptor, [&] {
      transform = std::make_shared<DescriptorTransform>(
          config.descriptor, sample.values.cols(),
          DescriptorTransform::Learn(config.descriptor, sample.values));
      points = transform->Apply(sample.view(), buffer).values;
    });
    stage(Stage::kCodebook,
          [&] { words = KMeans(config.codebook, points, config.sample.seed, context); });
    stage(Stage::kRefinement, [&] {
      RefineWords(config.refinement, points, config.codebook.search, context, refined = words);
    });
    stage(Stage::kCoder, [&] {
      const Learning learning{points, config.sample.seed, false, context};
      learnt = std::make_shared<LearntCoder>(config, LearntCoder::Learn(config, refined, learning));
    });
    encoders.emplace_back(config, reads_images, transform, learnt);
  }
  return encoders;
}

std::vector<Matrix<float>> EncodeInputs(std::span<const Encoder> encoders,
                                        std::span<const Input> inputs, const Context& context) {
  std::vector<Matrix<float>> vectors(encoders.size());
  for (int e = 0; e < Size(encoders); ++e)
    vectors[e].Resize(Size(inputs), encoders[e].vector_size());
  std::vector<EncodingWorker> workers(context.threads());
  context.ForEach("Encoding", Size(inputs), [&](int item, int worker) {
    std::vector<std::span<float>> rows(vectors.size());
    for (int e = 0; e < Size(rows); ++e) rows[e] = vectors[e][item];
    ThrowIf(workers[worker].Encode(encoders, inputs[item], item, rows));
  });
  return vectors;
}

}  // namespace patchlex
