#include "pipeline/survey.h"

#include <xxhash.h>

#include <atomic>

#include "kernels/vector_ops.h"
#include "pipeline/faults.h"

namespace patchlex {
namespace {

constexpr std::int64_t kMaxKeptValues = std::int64_t{1} << 26;  // 256 MiB.

std::uint64_t Hash(FloatView values, std::uint64_t seed) {
  for (int i = 0; i < values.rows(); ++i)
    seed = XXH3_64bits_withSeed(values[i].data(), values[i].size_bytes(), seed);
  return seed;
}

Survey SurveyOf(const Picture& picture) {
  Survey survey;
  survey.fingerprint = {Hash(picture.grey(), 0), Thumbnail(picture.grey())};
  survey.depth = picture.depth;
  survey.low = kernels::Min(picture.grey().values());
  survey.high = kernels::Max(picture.grey().values());
  if (picture.depth == Depth::kShorts) {
    constexpr int kHotPixels = 4;
    std::array<float, kHotPixels + 1> brightest = {};
    std::partial_sort_copy(picture.grey().values().begin(), picture.grey().values().end(),
                           brightest.begin(), brightest.end(), std::greater());
    survey.high = brightest.back();
  }
  for (const Image& chroma : std::span(picture.planes).subspan(1)) {
    const float reach = std::max(kernels::Max(chroma.values()), -kernels::Min(chroma.values()));
    survey.has_colour = survey.has_colour || reach > 0.02F * std::abs(survey.high);
    if (reach > 0) survey.fingerprint.hash = Hash(chroma, survey.fingerprint.hash);
  }
  return survey;
}

}  // namespace

void LoadPicture(const Input& input, const Survey* survey, const ImageOptions& options,
                 Picture& picture) {
  if (survey != nullptr && survey->picture &&
      survey->picture_options.max_side == options.max_side &&
      survey->picture_options.white_level == options.white_level) {
    picture = *survey->picture;
  } else if (const auto* path = std::get_if<std::filesystem::path>(&input)) {
    ReadImage(*path, options, picture);
  } else if (const auto* pixels = std::get_if<PixelView>(&input)) {
    ConvertImage(*pixels, options, picture);
  } else {
    Fail<DataError>("it holds descriptors, where an image is needed");
  }
}

std::vector<std::shared_ptr<const Survey>> SurveyInputs(std::span<const Input> inputs,
                                                        std::span<const Config> configs,
                                                        std::vector<std::exception_ptr>& errors,
                                                        const Context& context) {
  const ImageOptions options{.max_side = configs[0].image.max_side,
                             .white_level = configs[0].image.white_level,
                             .colour = true,
                             .checks_range = false};
  std::vector<std::shared_ptr<const Survey>> surveys(inputs.size());
  errors.resize(inputs.size());
  std::vector<Picture> pictures(context.threads());
  std::atomic<std::int64_t> kept_values = 0;
  context.ForEach("Reading", Size(inputs), [&](int item, int worker) {
    errors[item] = CatchNamed(inputs[item], item, [&] {
      Survey survey;
      if (const auto* given = std::get_if<DescriptorView>(&inputs[item])) {
        CheckDescriptors(*given);
        survey.fingerprint.hash = Hash(given->positions, Hash(given->values, 0));
      } else {
        Picture& picture = pictures[worker];
        LoadPicture(inputs[item], nullptr, options, picture);
        for (const Config& config : configs)
          config.sift.CheckFits(ShrunkExtent(picture.original, config.image));
        survey = SurveyOf(picture);
        if (picture.original.width >= 2 * picture.grey().cols() &&
            picture.depth != Depth::kFloats &&
            (kept_values += std::ssize(picture.planes) * Size(picture.grey().values())) <=
                kMaxKeptValues) {
          survey.picture = picture;
          survey.picture_options = options;
        }
      }
      surveys[item] = std::make_shared<Survey>(std::move(survey));
    });
  });
  return surveys;
}

float WhiteLevel(Surveys surveys) {
  constexpr float kSlack = 1.005F;  // For rounding in the resampler.
  float reach = 0;
  bool has_shorts = false;
  bool has_odd_floats = false;
  for (const auto& survey : surveys) {
    if (survey->depth == Depth::kBytes) continue;
    const bool is_short = survey->depth == Depth::kShorts;
    reach = std::max(reach, std::max(survey->high, -survey->low) * (is_short ? 65535.0F : 1));
    has_shorts = has_shorts || is_short;
    has_odd_floats =
        has_odd_floats || (!is_short && (survey->low < 1 - kSlack || survey->high > kSlack));
  }
  if (!has_shorts && !has_odd_floats && reach > 0.25F) return 0;
  if (reach < 64 && !has_shorts) return reach;
  for (const float white : {255.0F, 1023.0F, 4095.0F, 16383.0F}) {
    if (reach <= white * kSlack) return white;
  }
  return has_odd_floats ? std::max(reach, 65535.0F) : 0;
}

Config Resolve(const Config& config, Surveys surveys) {
  Options options = config.options();
  if (config.image.white_level == 0)
    options.Set("image.white_level", AsWritten(WhiteLevel(surveys)));
  if (std::ranges::none_of(surveys, &Survey::has_colour)) options.Set("image.colour", false);
  return Config(options);
}

}  // namespace patchlex
