#pragma once

#include <array>
#include <string>

#include "classifier/machines.h"
#include "codebook/kmeans.h"
#include "codebook/refinement.h"
#include "features/descriptor_transform.h"
#include "features/patch_grid.h"
#include "features/superpixels.h"
#include "image/image.h"
#include "pipeline/coder_table.h"
#include "pooling/pooling.h"

namespace patchlex {

// In the order in which they run. Each depends only on the options of those before it.
enum class Stage {
  kImage,
  kSift,
  kSample,
  kDescriptor,
  kCodebook,
  kRefinement,
  kCoder,
  kRegions,
  kPooling,
  kSvm
};

constexpr std::array<std::string_view, 10> kStageNames = {
    "image",      "sift",  "sample",  "descriptor", "codebook",
    "refinement", "coder", "regions", "pooling",    "svm"};

struct SampleOptions {
  int descriptors = 200000;
  int images = 10000;
  std::uint32_t seed = 0;

  void Declare(OptionTable& table) {
    table.Add("descriptors", descriptors, {1, 1e7},
              "The descriptors that the codebook is learnt on, drawn equally from each image.");
    table.Add("images", images, {0, 1e9}, "Draw them from at most this many images. 0 means all.");
    table.Add("seed", seed, {0, 4294967295}, "The seed of every random choice in training.");
  }
};

// Options as the stages take them.
struct StageOptions {
  // Takes each value from `list`. Options that it lacks are appended, with their defaults.
  void Bind(std::vector<OptionInfo>& list);

  ImageOptions image;
  SiftOptions sift;
  SampleOptions sample;
  TransformOptions descriptor;
  KMeansOptions codebook;
  RefinementOptions refinement;
  const CoderEntry* coder = nullptr;
  SuperpixelOptions regions;
  PoolingOptions pooling;
  SvmOptions svm;
};

class Config : public StageOptions {
 public:
  // Throws an OptionError for options that are at odds, as far as that shows before learning.
  explicit Config(const Options& options);

  // From Options::ToJson().
  static Config FromJson(std::string_view json);

  const Options& options() const { return options_; }

  bool is_auto() const { return !coder->make; }

  // Equal keys mean equal options up to and including the stage, and so equal results.
  const std::string& Key(Stage stage) const { return keys_[static_cast<int>(stage)]; }

  // The same for superpixels, which do not depend on the codebook.
  const std::string& SuperpixelKey() const { return superpixel_key_; }

 private:
  Options options_;
  std::array<std::string, kStageNames.size()> keys_;
  std::string superpixel_key_;
};

// "coder" for "coder.lambda1".
inline std::string_view StageOf(std::string_view option) {
  return option.substr(0, option.find('.'));
}

}  // namespace patchlex
