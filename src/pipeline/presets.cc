#include "pipeline/presets.h"

#include "core/choices.h"
#include "patchlex/options.h"

namespace patchlex {
namespace {

using Settings = std::vector<std::string_view>;

struct Preset {
  Choice description;
  Settings settings;
};

Settings KernelPyramid(Settings settings) {
  settings.insert(settings.end(), {"sift.step=8", "sift.contrast=0.005", "pooling.method=sum",
                                   "pooling.level_weights=0.25,0.25,0.5", "pooling.norm=l1",
                                   "svm.kernel=intersection"});
  return settings;
}

const std::vector<Preset>& PresetTable() {
  static const std::vector<Preset> table = {
      {{"default", "The most accurate: a mix of blocks that training chooses."},
       {"coder.name=auto"}},
      {{"fast", "Fewer blocks and patches, in a quarter of the time."},
       {"coder.name=auto", "coder.blocks=mirrored,fine,pixels", "image.colour=false",
        "sift.bin_sizes=2,4,6,12", "sift.step=6"}},
      {{std::string(kBasePreset), "Low-rank sparse coding on superpixels, with 1,024 words."}, {}},
      {{"saliency-paper", "Adaptive coding on 2,048 refined words."},
       {"coder.name=alc", "sift.step=6", "sift.contrast=0.005", "codebook.words=2048",
        "refinement.iterations=5", "refinement.threshold=0.1", "svm.c=10"}},
      {{"kernel-pyramid", "Histograms of 400 RootSIFT words, and an intersection-kernel SVM."},
       KernelPyramid({"coder.name=hard", "codebook.words=400", "sift.root=true"})},
      {{"kernel-codebook", "The same on 200 SIFT words, with soft assignment."},
       KernelPyramid({"coder.name=soft", "coder.beta=30", "codebook.words=200"})},
      {{"intersection-codebook",
        "The same on 200 SIFT words that are learnt under the intersection kernel."},
       KernelPyramid({"coder.name=intersection", "codebook.words=200"})},
  };
  return table;
}

}  // namespace

Settings PresetSettings(std::string_view name) {
  return FindChoice(PresetTable(), "preset", name).settings;
}

std::vector<Choice> Presets() { return Descriptions(PresetTable()); }

}  // namespace patchlex
