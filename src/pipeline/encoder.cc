#include "pipeline/encoder.h"

namespace patchlex {
namespace {

struct Poolers final : CodeSink {
  void Add(int descriptor, const Code& code) override {
    for (Pooler& pooler : each) pooler.Add(descriptor, code);
  }
  std::vector<Pooler> each;
};

}  // namespace

Encoder::Encoder(Config config, bool reads_images,
                 std::shared_ptr<const DescriptorTransform> transform,
                 std::shared_ptr<const LearntCoder> learnt)
    : config(std::move(config)),
      reads_images(reads_images),
      transform(std::move(transform)),
      learnt(std::move(learnt)),
      pyramid(this->learnt->MakePyramid(this->config.pooling)) {
  GetTensor(this->learnt->tensors(), "words", kAnySize, this->transform->output_dimension());
}

std::exception_ptr EncodingWorker::Encode(std::span<const Encoder> encoders, const Input& input,
                                          int item, std::span<const std::span<float>> vectors) {
  describer_.Start(input);
  transform_memo_.Forget();
  seconds_.resize(encoders.size());
  return CatchNamed(input, item, [&] {
    if (!encoders[0].reads_images && !std::holds_alternative<DescriptorView>(input)) {
      Fail<DataError>("it is an image, but the model was trained on descriptors");
    }
    for (std::size_t first = 0, last = 0; first < encoders.size(); first = last) {
      const std::string& key = encoders[first].config.Key(Stage::kRegions);
      while (last < encoders.size() && encoders[last].config.Key(Stage::kRegions) == key) ++last;
      const double seconds =
          EncodeWithSameCodes(encoders.subspan(first, last - first), vectors.subspan(first));
      for (std::size_t i = first; i < last; ++i) seconds_[i] += seconds;
    }
  });
}

double EncodingWorker::EncodeWithSameCodes(std::span<const Encoder> encoders,
                                           std::span<const std::span<float>> vectors) {
  const Encoder& lead = encoders[0];
  const Coder& coder = lead.learnt->coder();
  DescriptorView descriptors = describer_.Describe(lead.config, coder.traits().uses_regions);
  transform_memo_.Ensure(lead.config.Key(Stage::kDescriptor), [&] {
    transformed_ = lead.transform->Apply(descriptors, buffer_).values;
  });
  descriptors.values = transformed_;

  const Stopwatch stopwatch;
  Poolers poolers;
  for (int i = 0; i < Size(encoders); ++i)
    poolers.each.emplace_back(encoders[i].pyramid, coder, descriptors, vectors[i]);
  coder.Encode(descriptors, poolers);
  for (int i = 0; i < Size(encoders); ++i) encoders[i].pyramid.Normalize(vectors[i]);
  return describer_.seconds() + transform_memo_.seconds() + stopwatch.Seconds();
}

}  // namespace patchlex
