#include "pipeline/survey.h"

#include <xxhash.h>

#include <atomic>
#include <cstring>

#include "kernels/vector_ops.h"
#include "pipeline/budget.h"
#include "pipeline/cache.h"
#include "pipeline/workers.h"

namespace patchlex {
namespace {

std::uint64_t Hash(FloatView values, std::uint64_t seed) {
  for (int i = 0; i < values.rows(); ++i)
    seed = XXH3_64bits_withSeed(values[i].data(), values[i].size_bytes(), seed);
  return seed;
}

Glance GlanceAt(const Picture& picture) {
  Glance glance;
  glance.original = picture.original;
  glance.fingerprint = {Hash(picture.grey(), 0), Thumbnail(picture.grey())};
  glance.depth = picture.depth;
  glance.low = kernels::Min(picture.grey().values());
  glance.high = kernels::Max(picture.grey().values());
  if (picture.depth == Depth::kShorts) {
    constexpr int kHotPixels = 4;
    std::array<float, kHotPixels + 1> brightest = {};
    std::partial_sort_copy(picture.grey().values().begin(), picture.grey().values().end(),
                           brightest.begin(), brightest.end(), std::greater());
    glance.high = brightest.back();
  }
  for (const Image& chroma : std::span(picture.planes).subspan(1)) {
    const float reach = std::max(kernels::Max(chroma.values()), -kernels::Min(chroma.values()));
    glance.has_colour = glance.has_colour || reach > 0.02F * std::abs(glance.high);
    if (reach > 0) glance.fingerprint.hash = Hash(chroma, glance.fingerprint.hash);
  }
  return glance;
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

Surveyed SurveyItems(Items items, std::span<const Config> configs, const Context& outer) {
  if (outer.workers() != nullptr) return outer.workers()->SurveyItems(items, configs, outer);
  const ImageOptions options{.max_side = configs[0].image.max_side,
                             .white_level = configs[0].image.white_level,
                             .colour = true,
                             .checks_range = false};
  const Context context = outer.WithThreads(WorkerShare(outer) / PictureBytes(options.max_side));
  const Cache cache(context);
  std::atomic<std::int64_t> room = static_cast<std::int64_t>(KeptPictureShare(context));
  const auto look = [&](const Input& input, Picture& picture, Survey& survey) {
    Glance& glance = survey;
    const std::string key =
        fmt::format("survey {} {}", configs[0].Key(Stage::kImage), survey.content);
    if (const auto bytes = cache.is_on() ? cache.Get(key) : std::nullopt;
        bytes && bytes->size() == sizeof(glance)) {
      std::memcpy(&glance, bytes->data(), sizeof(glance));
      return;
    }
    LoadPicture(input, nullptr, options, picture);
    glance = GlanceAt(picture);
    if (cache.is_on() && ContentOf(input) == survey.content)
      cache.Put(key, {reinterpret_cast<const char*>(&glance), sizeof(glance)});
    if (picture.original.width >= 2 * picture.grey().cols() && picture.depth != Depth::kFloats &&
        (room -= std::ssize(picture.planes) * std::ssize(std::as_bytes(picture.grey().values()))) >=
            0) {
      survey.picture = picture;
      survey.picture_options = options;
    }
  };

  Surveyed surveyed{std::vector<std::shared_ptr<const Survey>>(items.size()),
                    std::vector<std::exception_ptr>(items.size())};
  std::vector<Picture> pictures(context.threads());
  context.ForEach("Reading", Size(items), [&](int i, int worker) {
    const Input& input = *items[i].input;
    surveyed.errors[i] = CatchNamed(input, items[i].number, [&] {
      Survey survey;
      const auto* given = std::get_if<DescriptorView>(&input);
      if (given != nullptr) CheckDescriptors(*given);
      if (cache.is_on()) survey.content = ContentOf(input);
      if (given != nullptr) {
        survey.fingerprint.hash = Hash(given->positions, Hash(given->values, 0));
      } else {
        look(input, pictures[worker], survey);
        for (const Config& config : configs)
          config.sift.CheckFits(ShrunkExtent(survey.original, config.image));
      }
      surveyed.surveys[i] = std::make_shared<Survey>(std::move(survey));
    });
  });
  return surveyed;
}

// Deep images are compared at their true brightness.
Duplicates DuplicatesAmong(Items items, const Config& config, float white_level,
                           const Context& context) {
  const float given = config.image.white_level;
  const ImageOptions options{.max_side = config.image.max_side,
                             .white_level = given > 0 ? given : white_level,
                             .colour = true};
  std::vector<Fingerprint> fingerprints;
  fingerprints.reserve(items.size());
  for (const auto& [input, survey, number] : items) {
    std::optional<Thumbnail>& thumbnail = fingerprints.emplace_back(survey->fingerprint).thumbnail;
    if (thumbnail && survey->depth != Depth::kBytes && options.white_level != given)
      thumbnail->Scale((survey->depth == Depth::kShorts ? 65535.0F : 1) / options.white_level);
  }
  const auto load = [&](int i, Picture& picture) {
    const Item& item = items[i];
    ThrowIf(CatchNamed(*item.input, item.number,
                       [&] { LoadPicture(*item.input, item.survey, options, picture); }));
  };
  return FindDuplicates(fingerprints, load,
                        context.WithThreads(WorkerShare(context) / PictureBytes(options.max_side)));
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
