#include "patchlex/stages.h"

#include "coding/stored_codes.h"
#include "pipeline/describer.h"
#include "pipeline/faults.h"
#include "pipeline/learnt_coder.h"

namespace patchlex {
namespace {

// Runs `stage` on a describer that has been started on `input`.
template <typename Stage>
auto WithDescriber(const Input& input, const Options& options, const Stage& stage) {
  thread_local Describer describer;
  const Config config(options);
  decltype(stage(describer, config)) result;
  describer.Start(input);
  ThrowIf(CatchNamed(input, -1, [&] { result = stage(describer, config); }));
  return result;
}

void CheckDimension(FloatView descriptors, FloatView words) {
  if (descriptors.cols() != words.cols()) {
    Fail<DataError>("the descriptors have {} values each, but the words have {}",
                    descriptors.cols(), words.cols());
  }
}

// Replays codes that already exist.
class GivenCodes final : public Coder {
 public:
  GivenCodes(const Codes& codes, const Codebook& codebook) : Coder(codebook), codes_(codes) {}

  void Encode(const DescriptorView& descriptors, CodeSink& sink) const override {
    for (int i = 0; i < descriptors.values.rows(); ++i) {
      const std::size_t first = codes_.row_starts[i];
      const std::size_t count = codes_.row_starts[i + 1] - first;
      sink.Add(i, {std::span(codes_.indices).subspan(first, count),
                   std::span(codes_.weights).subspan(first, count)});
    }
  }

 private:
  const Codes& codes_;
};

void CheckCodes(const Codes& codes) {
  const auto is_word = [&](int index) { return index >= 0 && index < codes.words; };
  if (codes.words < 1 || codes.row_starts.empty() || codes.row_starts.front() != 0 ||
      !std::ranges::is_sorted(codes.row_starts) ||
      codes.row_starts.back() != std::ssize(codes.indices) ||
      codes.indices.size() != codes.weights.size() ||
      !std::ranges::all_of(codes.indices, is_word)) {
    Fail<DataError>("the codes are not a valid compressed sparse row matrix");
  }
  for (int i = 0; i + 1 < Size(codes.row_starts); ++i) {
    const int count = static_cast<int>(codes.row_starts[i + 1] - codes.row_starts[i]);
    CheckFinite({codes.weights.data() + codes.row_starts[i], 1, count}, "the codes");
  }
}

std::vector<float> CodeAndPool(const Coder& coder, const DescriptorView& descriptors,
                               const Options& options) {
  const Pyramid pyramid(Config(options).pooling, coder.words().rows(), coder.traits());
  std::vector<float> vector(pyramid.size());
  Pooler pooler(pyramid, coder, descriptors, vector);
  coder.Encode(descriptors, pooler);
  pyramid.Normalize(vector);
  return vector;
}

}  // namespace

Matrix<float> LoadImage(const Input& image, const Options& options) {
  return WithDescriber(image, options, [](Describer& describer, const Config& config) {
    return describer.Pixels(config).grey();
  });
}

Descriptors ComputeDenseSift(const Input& image, const Options& options) {
  return WithDescriber(image, options, [](Describer& describer, const Config& config) {
    thread_local PatchDescriber patch_describer;
    Patches patches;
    const Picture& picture = describer.Pixels(config);
    describer.CheckFits(config);
    patch_describer.Describe(picture, config.image, config.sift, patches);
    return std::move(patches.descriptors);
  });
}

Matrix<int> ComputeSuperpixels(const Input& image, const Options& options) {
  return WithDescriber(image, options, [](Describer& describer, const Config& config) {
    thread_local Superpixels superpixels;
    return Matrix<int>(superpixels.Segment(describer.Pixels(config).grey(), config.regions));
  });
}

std::vector<float> PoolCodes(const Codes& codes, FloatView positions, const Options& options) {
  CheckCodes(codes);
  const Matrix<float> placeholders(Size(codes.row_starts) - 1, 1);
  const DescriptorView descriptors{placeholders, positions};
  CheckDescriptors(descriptors);
  return CodeAndPool(GivenCodes(codes, {{{"words", Matrix<float>(codes.words, 1)}}}), descriptors,
                     options);
}

struct Vocabulary::Parts : LearntCoder {
  using LearntCoder::LearntCoder;
};

Vocabulary Vocabulary::Learn(FloatView descriptors, const Options& options, const Context& context,
                             FloatView words) {
  const Config config(options);
  CheckDescriptors({descriptors});
  const Learning learning{descriptors, config.sample.seed, !words.empty(), context};
  Matrix<float> start(words);
  if (learning.keeps_words) {
    CheckFinite(words, "the words");
    CheckDimension(descriptors, words);
  } else {
    start = KMeans(config.codebook, descriptors, config.sample.seed, context);
    RefineWords(config.refinement, descriptors, config.codebook.search, context, start);
  }
  return {LearntCoder::Learn(config, std::move(start), learning), options};
}

Vocabulary::Vocabulary(Tensors tensors, const Options& options) {
  CheckFinite(tensors);
  parts_ = std::make_shared<Parts>(Config(options), std::move(tensors));
}

Codes Vocabulary::Encode(const DescriptorView& descriptors, const Context& context,
                         std::vector<SolveSummary>* summaries) const {
  const Coder& coder = parts_->coder();
  CheckDescriptors(descriptors);
  CheckDimension(descriptors.values, coder.words());
  Codes codes{.words = coder.words().rows(), .indices = {}, .weights = {}};
  std::vector<std::pair<int, float>> entries;
  for (const StoredCode& stored : EncodeAll(coder, descriptors, context, summaries)) {
    const Code code = stored.view();
    entries.clear();
    for (int i = 0; i < Size(code.weights); ++i)
      entries.emplace_back(code.word(i), code.weights[i]);
    codes.is_dense = code.is_dense();
    if (!codes.is_dense) std::ranges::sort(entries);
    for (const auto& [word, weight] : entries) {
      if (weight == 0) continue;
      codes.indices.push_back(word);
      codes.weights.push_back(weight);
    }
    codes.row_starts.push_back(std::ssize(codes.indices));
  }
  return codes;
}

std::vector<float> Vocabulary::Pool(const DescriptorView& descriptors,
                                    const Options& options) const {
  CheckDescriptors(descriptors);
  CheckDimension(descriptors.values, parts_->coder().words());
  return CodeAndPool(parts_->coder(), descriptors, options);
}

const Tensors& Vocabulary::tensors() const { return parts_->tensors(); }

}  // namespace patchlex
