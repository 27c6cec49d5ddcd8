#include "patchlex/low_rank_figure.h"

#include "coding/regions.h"
#include "kernels/vector_ops.h"
#include "linalg/dense.h"
#include "pipeline/model_parts.h"
#include "pipeline/presets.h"
#include "report/low_rank_drawing.h"

namespace patchlex {
namespace {

int Rank(FloatView matrix) {
  if (matrix.empty()) return 0;
  const std::vector<double> values = SingularValues(matrix);
  double left = 0.99 * std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  int rank = 0;
  while (left > 0 && rank < Size(values)) left -= Square(values[rank++]);
  return rank;
}

// Null if the model mixes blocks, or if its words are Gaussians or sum residuals.
const Block* PlainBlock(const Model& model) {
  const Encoder& encoder = model.parts().encoder;
  const Block& block = encoder.blocks[0];
  return encoder.config.is_auto() || block.learnt->coder().traits().has_blocks() ? nullptr : &block;
}

Config FigureConfig(const Model& model) {
  if (const Block* block = PlainBlock(model)) return block->config;
  Options options(kBasePreset);
  for (const char* name : {"image.max_side", "image.min_side", "image.white_level"})
    options.Set(name, model.options().Get(name));
  return Config(options);
}

void MeasureRanks(const Config& config, std::span<const Input> images, const Context& context,
                  LowRankFigure& figure) {
  figure.image_ranks.resize(images.size());
  std::vector<std::vector<std::pair<int, int>>> regions(images.size());
  std::vector<Describer> describers(context.threads());
  context.ForEach("Measuring ranks", Size(images), [&](int item, int worker) {
    ThrowIf(CatchNamed(images[item], item, [&] {
      describers[worker].Start(images[item]);
      describers[worker].CheckFits(config);
      const DescriptorView descriptors = describers[worker].Describe(config, true);
      figure.image_ranks[item] = Rank(descriptors.values);
      for (const auto& [number, members] : FindRegions(descriptors))
        regions[item].emplace_back(Rank(SelectRows(descriptors.values, members)), Size(members));
    }));
  });
  for (const auto& own : regions) {
    for (const auto& [rank, size] : own) {
      figure.region_ranks.push_back(rank);
      figure.region_sizes.push_back(size);
    }
  }
}

// A row per word, and a column per member.
Matrix<float> CodeRegion(const std::string& coder, const Config& config, const Block* block,
                         FloatView words, FloatView sample, std::span<const int> members,
                         const Context& context) {
  const bool is_models = block != nullptr && config.coder->description.name == coder;
  const Config own =
      is_models ? config : Config(Options(config.options()).Set("coder.name", coder));
  const auto learnt =
      is_models
          ? block->learnt
          : std::make_shared<LearntCoder>(
                own, LearntCoder::Learn(own, Matrix<float>(words), {sample, 0, true, context}));
  const Matrix<float> x = SelectRows(sample, members);
  const std::vector<int> one_region(members.size());
  const std::vector<StoredCode> codes = EncodeAll(learnt->coder(), {x, {}, one_region}, context);
  Matrix<float> dense(words.rows(), Size(members));
  for (int i = 0; i < Size(codes); ++i) {
    const Code code = codes[i].view();
    for (int j = 0; j < Size(code.weights); ++j) dense(code.word(j), i) = code.weights[j];
  }
  return dense;
}

LowRankFigure::Panel PanelOf(FloatView by_column) {
  LowRankFigure::Panel panel{Matrix<float>(by_column.cols(), by_column.rows()), Rank(by_column)};
  Transpose(by_column, panel.values);
  for (int j = 0; j < by_column.rows(); ++j)
    panel.columns_used += kernels::AbsSum(by_column[j]) > 0 ? 1 : 0;
  return panel;
}

}  // namespace

LowRankFigure MakeLowRankFigure(const Model& model, std::span<const Input> images,
                                std::optional<int> region, const Context& context) {
  if (images.empty() || std::holds_alternative<DescriptorView>(images[0]) ||
      !model.parts().encoder.reads_images)
    Fail<DataError>("the figure needs an image, and a model that was trained on images");
  const Block* block = PlainBlock(model);
  const Config config = FigureConfig(model);
  LowRankFigure figure;
  MeasureRanks(config, images, context, figure);

  Describer describer;
  describer.Start(images[0]);
  const DescriptorView descriptors = describer.Describe(config, true);
  Superpixels superpixels;
  const MatrixView<const int> map =
      superpixels.Segment(describer.Pixels(config).grey(), config.regions);
  const FloatView centres = describer.patches()->centres;
  const int central = std::ranges::min(Iota(centres.rows()), {}, [&](int i) {
    return kernels::SquaredDistance(centres[i], {{0.5F, 0.5F}});
  });
  figure.region = region.value_or(descriptors.regions[central]);
  std::vector<int> members = Iota(centres.rows());
  std::erase_if(members, [&](int i) { return descriptors.regions[i] != figure.region; });
  if (members.empty()) {
    Fail<OptionError>("region {} has no patch; the image's regions run from 0 to {}", figure.region,
                      std::ranges::max(descriptors.regions));
  }

  kernels::PaddedMatrix buffer;
  const FloatView sample =
      block != nullptr ? block->transform->Apply(descriptors, buffer).values : descriptors.values;
  KMeansOptions few = config.codebook;
  few.words = std::clamp(sample.rows() / 8, 5, 256);
  const Matrix<float> words = block != nullptr ? Matrix<float>(block->learnt->coder().words())
                                               : KMeans(few, sample, 0, context);
  figure.words = words.rows();
  figure.has_models_words = block != nullptr;
  const Matrix<float> sparse = CodeRegion("sparse", config, block, words, sample, members, context);
  const Matrix<float> lrsc = CodeRegion("lrsc", config, block, words, sample, members, context);

  // The words that lrsc leans on come first, then those that only the lasso uses.
  std::vector<int> used = Iota(words.rows());
  const auto mass = [&](int j) {
    return std::pair(kernels::AbsSum(lrsc[j]), kernels::AbsSum(sparse[j]));
  };
  std::erase_if(used, [&](int j) { return mass(j) == std::pair(0.0F, 0.0F); });
  std::ranges::stable_sort(used, std::greater(), mass);
  figure.sparse = PanelOf(SelectRows(sparse, used));
  figure.lrsc = PanelOf(SelectRows(lrsc, used));
  Matrix<float> own = SelectRows(descriptors.values, members);
  const int rank = Rank(own);
  figure.descriptors = {std::move(own), rank, descriptors.values.cols()};
  figure.drawing =
      DrawLowRankFigure(figure, LoadForDisplay(model, images[0], kFigurePanelSide), map);
  return figure;
}

}  // namespace patchlex
