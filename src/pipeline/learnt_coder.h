#pragma once

#include "pipeline/config.h"

namespace patchlex {

// A coder, and the codebook that it reads.
class LearntCoder {
 public:
  // Learns what the coder needs beyond `words`.
  static Tensors Learn(const Config& config, Matrix<float> words, const Learning& learning) {
    Codebook codebook{{}, config.codebook.search};
    codebook.tensors["words"] = std::move(words);
    PlainCoder(config).learn(config.options().list(), learning, codebook);
    return std::move(codebook.tensors);
  }

  LearntCoder(const Config& config, Tensors tensors)
      : codebook_{std::move(tensors), config.codebook.search},
        coder_(PlainCoder(config).make(config.options().list(), codebook_)) {}

  const Coder& coder() const { return *coder_; }
  const Tensors& tensors() const { return codebook_.tensors; }

  Pyramid MakePyramid(const PoolingOptions& options) const {
    return {options, coder_->words().rows(), coder_->traits()};
  }

 private:
  static const CoderEntry& PlainCoder(const Config& config) {
    if (config.is_auto()) Fail<OptionError>("auto mixes whole pipelines: name one coder here");
    return *config.coder;
  }

  Codebook codebook_;
  std::unique_ptr<const Coder> coder_;
};

}  // namespace patchlex
