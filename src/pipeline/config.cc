#include "pipeline/config.h"

#include "core/choices.h"
#include "pipeline/block_table.h"
#include "pipeline/presets.h"

namespace patchlex {

void StageOptions::Bind(std::vector<OptionInfo>& list) {
  const auto bind = [&]<typename T>(Stage stage, T& options) {
    options = BindOptions<T>(kStageNames[static_cast<int>(stage)], list);
  };
  bind(Stage::kImage, image);
  bind(Stage::kSift, sift);
  bind(Stage::kSample, sample);
  bind(Stage::kDescriptor, descriptor);
  bind(Stage::kCodebook, codebook);
  bind(Stage::kRefinement, refinement);
  int chosen = 0;
  OptionTable("coder", list).AddChoice("name", chosen, Names(CoderTable()), "The coding method.");
  coder = &CoderTable()[chosen];
  coder->declare(list);
  bind(Stage::kRegions, regions);
  bind(Stage::kPooling, pooling);
  bind(Stage::kSvm, svm);
}

Config Config::FromJson(std::string_view json) {
  return Config(Options(kBasePreset).SetJson(json));
}

Config::Config(const Options& options) : options_(options) {
  std::vector<OptionInfo> list = options.list();
  Bind(list);
  sift.Validate();
  pooling.Levels();
  if (is_auto()) CheckAutoOptions(*this);

  std::string key;
  for (int stage = 0; stage < Size(keys_); ++stage) {
    std::string own;
    for (const OptionInfo& option : list) {
      if (StageOf(option.name) == kStageNames[stage]) own += ToText(option.value) + ';';
    }
    keys_[stage] = key += own;
    if (static_cast<Stage>(stage) == Stage::kRegions) superpixel_key_ = Key(Stage::kSift) + own;
  }
}

}  // namespace patchlex
