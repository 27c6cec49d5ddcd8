#include "pipeline/block_table.h"

#include "core/choices.h"
#include "core/text.h"
#include "pipeline/presets.h"

namespace patchlex {
namespace {

struct Row {
  Choice description;
  float prior;
  std::vector<std::string_view> settings;
  std::string_view coder = "fisher";
  int words_factor = 1;
};

const std::vector<Row>& BlockTable() {
  static const std::vector<Row> table = {
      {{"mirrored", "SIFT, with left and right alike"}, 5, {"sift.symmetry=mirror"}},
      {{"coarse", "large SIFT patches, for outlines"},
       2,
       {"sift.bin_sizes=8,12,16", "pooling.pyramid=1x1,2x2"}},
      {{"fine", "small SIFT patches, for grain"},
       2,
       {"sift.bin_sizes=2", "pooling.pyramid=1x1,3x1"}},
      {{"turned", "SIFT in every orientation, wherever it is"},
       1,
       {"sift.bin_sizes=2,4", "sift.symmetry=turns", "descriptor.pca=64", "descriptor.position=0",
        "pooling.pyramid=1x1"}},
      {{"pixels", "whitened patches of brightness"},
       2,
       {"sift.content=pixels", "sift.bin_sizes=1,2,4", "sift.symmetry=mirror", "descriptor.pca=14",
        "descriptor.whiten=true", "pooling.pyramid=1x1,3x1"},
       "fisher",
       2},
      {{"colour", "local means and deviations of colour and brightness"},
       1,
       {"sift.content=colour", "sift.bin_sizes=6", "descriptor.pca=30", "pooling.pyramid=1x1,3x1"}},
      // A Fisher vector says little where a class has Gaussians to itself, and fits them.
      {{"palette", "how often each local colour and brightness occurs"},
       0.5F,
       {"sift.content=colour", "sift.bin_sizes=2", "descriptor.pca=16", "descriptor.position=0",
        "pooling.pyramid=1x1", "pooling.normalize_words=false"},
       "hard",
       2},
      {{"peaks", "the strongest llc code of each word, for small details"},
       1,
       {"sift.bin_sizes=4", "descriptor.pca=0", "descriptor.position=0", "pooling.method=max",
        "pooling.pyramid=1x1,4x4", "pooling.power=1", "pooling.normalize_words=false"},
       "llc",
       8},
  };
  return table;
}

std::vector<const Row*> ListedRows(const Config& config) {
  std::vector<const Row*> rows;
  const AutoOptions options = AutoOptionsOf(config);
  for (const std::string_view name : SplitText(options.blocks, ',')) {
    const Row* row = &FindChoice(BlockTable(), "block", name);
    if (std::ranges::count(rows, row) == 0) rows.push_back(row);
  }
  if (rows.empty()) Fail<OptionError>("coder.blocks must list at least one block");
  return rows;
}

Options OptionsOf(const Row& row, const Config& config) {
  Options options(kBasePreset);
  options.Set("coder.name", std::string(row.coder));
  for (const OptionInfo& option : config.options().list()) {
    if (StageOf(option.name) != "coder") options.Set(option.name, option.value);
  }
  if (row.coder == "fisher") options.Set("coder.em_iterations=10");
  for (const std::string_view setting : row.settings) options.Set(setting);
  if (config.sift.symmetry != SiftOptions::Symmetry::kNone)
    options.Set("sift.symmetry", config.options().Get("sift.symmetry"));
  const std::int64_t words = std::max(
      config.codebook.words,
      std::min({row.words_factor * config.codebook.words, config.sample.descriptors / 8, 65536}));
  return options.Set("codebook.words", words).Set("pooling.level_weights=");
}

}  // namespace

void AutoOptions::Declare(OptionTable& table) {
  static const std::string help = [] {
    std::string text = "The kinds of block on offer. Each changes a few of the other options.";
    for (const Row& row : BlockTable())
      text += fmt::format(" {}: {}.", row.description.name, row.description.summary);
    return text;
  }();
  if (blocks.empty()) blocks = fmt::format("{}", fmt::join(Names(BlockTable()), ","));
  table.Add("blocks", blocks, help);
  table.Add("steps", steps, {0, 100},
            "Steps that improve the blocks' weights by validation. 0 keeps a fixed recipe's.");
  table.Add("max_images", max_images, {4, 20000},
            "With more images than this or than memory allows, the weights and C are chosen on "
            "half as many.");
}

CoderEntry AutoEntry() {
  return {{"auto", "A weighted mix of blocks, chosen by validation on the training images."},
          {"image.min_side=128", "image.colour=true", "sift.bin_sizes=2,3,4,6,8,12",
           "sift.contrast=0.005", "sift.root=true", "sample.descriptors=50000", "sample.images=200",
           "descriptor.pca=62", "descriptor.position=1", "codebook.words=128",
           "codebook.iterations=10", "pooling.method=sum", "pooling.pyramid=1x1,3x1,2x2",
           "pooling.level_weights=", "pooling.power=0.5", "pooling.normalize_words=true",
           "pooling.norm=l2", "svm.kernel=linear"},
          [](std::vector<OptionInfo>& list) { BindOptions<AutoOptions>("coder", list); },
          {},
          {}};
}

AutoOptions AutoOptionsOf(const Config& config) {
  std::vector<OptionInfo> list = config.options().list();
  return BindOptions<AutoOptions>("coder", list);
}

void CheckAutoOptions(const Config& config) {
  ListedRows(config);
  if (!config.svm.is_linear() || !config.pooling.level_weights.empty()) {
    Fail<OptionError>(
        "the auto coder weighs the grids itself, in a linear classifier: name another coder to set "
        "svm.kernel or pooling.level_weights");
  }
}

std::vector<BlockPlan> PlanBlocks(const Config& config, bool reads_images) {
  if (!config.is_auto()) return {{config.coder->description.name, config, 1}};
  std::vector<BlockPlan> plans;
  float total = 0;
  for (const Row* row : ListedRows(config)) {
    Options options = OptionsOf(*row, config);
    const std::vector<PyramidLevel> levels = Config(options).pooling.Levels();
    for (const PyramidLevel& level : levels) {
      const std::string grid = fmt::format("{}x{}", level.rows, level.cols);
      plans.push_back({fmt::format("{} {}", row->description.name, grid),
                       Config(options.Set("pooling.pyramid", grid)),
                       row->prior / static_cast<float>(levels.size())});
    }
    total += row->prior;
    if (!reads_images) break;
  }
  for (BlockPlan& plan : plans) plan.weight /= total;
  return plans;
}

}  // namespace patchlex
