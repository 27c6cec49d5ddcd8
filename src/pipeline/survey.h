// What one reading of each input shows, and the options that training takes from that.

#pragma once

#include "dataset/duplicates.h"
#include "patchlex/screening.h"
#include "pipeline/config.h"
#include "pipeline/item.h"

namespace patchlex {

// Plain bytes, which a cache or another machine can hold.
struct Glance {
  Fingerprint fingerprint;
  Extent original;
  Depth depth = Depth::kBytes;
  float low = 0;  // The extremes of its luma, if no white level is given.
  float high = 0;
  bool has_colour = false;
};
static_assert(std::is_trivially_copyable_v<Glance>);

struct Survey : Glance {
  std::string content;  // As ContentOf() found it, if there is a cache.

  // A large file's picture is kept, while there is room, so that it is decoded once.
  std::optional<Picture> picture;
  ImageOptions picture_options;
};

// A survey of each input that every configuration can use, and the fault of each other one.
struct Surveyed {
  std::vector<std::shared_ptr<const Survey>> surveys;
  std::vector<std::exception_ptr> errors;
};

// Throws a FileError or a DataError. `survey`, which may be null, spares the decoding if it can.
void LoadPicture(const Input& input, const Survey* survey, const ImageOptions& options,
                 Picture& picture);

Surveyed SurveyItems(Items items, std::span<const Config> configs, const Context& context);

// Among items that have surveys. `white_level` serves if the configuration has none.
Duplicates DuplicatesAmong(Items items, const Config& config, float white_level,
                           const Context& context);

// The white of the deep images among these: 0 if their sample type's own will do, or else the top
// of the fewest bits, of those that cameras use, that hold them all.
float WhiteLevel(Surveys surveys);

// With the white level and the use of colour settled by the training inputs.
Config Resolve(const Config& config, Surveys surveys);

}  // namespace patchlex
