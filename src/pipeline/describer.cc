#include "pipeline/describer.h"

#include "patchlex/stages.h"

namespace patchlex {

void Describer::Start(const Input& input) {
  input_ = &input;
  image_memo_.Forget();
  sift_memo_.Forget();
  regions_.clear();
}

FloatView Describer::Pixels(const Config& config) {
  image_memo_.Ensure(config.Key(Stage::kImage), [&] {
    if (const auto* path = std::get_if<std::filesystem::path>(input_)) {
      ReadImage(*path, config.image, image_);
    } else if (const auto* pixels = std::get_if<PixelView>(input_)) {
      ConvertImage(*pixels, config.image, image_);
    } else {
      Fail<DataError>("it holds descriptors, where an image is needed");
    }
  });
  return image_;
}

DescriptorView Describer::Describe(const Config& config, bool with_regions) {
  seconds_ = 0;
  if (const auto* given = std::get_if<DescriptorView>(input_)) {
    CheckDescriptors(*given);
    return *given;
  }
  const FloatView image = Pixels(config);
  sift_memo_.Ensure(config.Key(Stage::kSift),
                    [&] { sift_.Describe(image, config.sift, descriptors_); });
  seconds_ = image_memo_.seconds() + sift_memo_.seconds();
  if (!with_regions) return descriptors_.view();

  Regions& regions = regions_[config.SuperpixelKey()];
  regions.memo.Ensure(config.SuperpixelKey(), [&] {
    regions.numbers =
        RegionsAt(superpixels_.Segment(image, config.regions), descriptors_.positions);
  });
  seconds_ += regions.memo.seconds();
  return {descriptors_.values, descriptors_.positions, regions.numbers};
}

std::exception_ptr CatchNamed(const Input& input, int item, const std::function<void()>& work) {
  try {
    work();
    return nullptr;
  } catch (const FileError&) {
    return std::current_exception();  // Already named.
  } catch (const DataError& error) {
    const auto* path = std::get_if<std::filesystem::path>(&input);
    const std::string name = path != nullptr ? path->string()
                             : item < 0      ? "the input"
                                             : fmt::format("input {}", item);
    return std::make_exception_ptr(DataError(fmt::format("{}: {}", name, error.what())));
  }
}

}  // namespace patchlex
