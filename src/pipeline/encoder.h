#pragma once

#include <memory>
#include <span>

#include "pipeline/describer.h"
#include "pipeline/learnt_coder.h"

namespace patchlex {

// Everything between an input and its pooled vector. Encoders may share their learnt parts.
struct Encoder {
  Encoder(Config config, bool reads_images, std::shared_ptr<const DescriptorTransform> transform,
          std::shared_ptr<const LearntCoder> learnt);

  int vector_size() const { return pyramid.size(); }

  Config config;
  bool reads_images;  // Or was learnt on the caller's own descriptors.
  std::shared_ptr<const DescriptorTransform> transform;
  std::shared_ptr<const LearntCoder> learnt;
  Pyramid pyramid;
};

// One worker's buffers. Each stage runs once for consecutive encoders that agree up to it, so
// encoders that are sorted by their keys share all that they can.
class EncodingWorker {
 public:
  // Fills one vector per encoder. Returns the input's fault, as CatchNamed() does.
  [[nodiscard]] std::exception_ptr Encode(std::span<const Encoder> encoders, const Input& input,
                                          int item, std::span<const std::span<float>> vectors);

  [[nodiscard]] std::exception_ptr Encode(const Encoder& encoder, const Input& input, int item,
                                          std::span<float> vector) {
    return Encode({&encoder, 1}, input, item, {&vector, 1});
  }

  // For each encoder, the time so far that it would have taken alone.
  const std::vector<double>& seconds() const { return seconds_; }

 private:
  double EncodeWithSameCodes(std::span<const Encoder> encoders,
                             std::span<const std::span<float>> vectors);

  Describer describer_;
  StageMemo transform_memo_;
  kernels::PaddedMatrix buffer_;
  FloatView transformed_;
  std::vector<double> seconds_;
};

}  // namespace patchlex
