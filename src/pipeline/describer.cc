#include "pipeline/describer.h"

#include "patchlex/stages.h"

namespace patchlex {

void Describer::Start(const Input& input, const Survey* survey) {
  input_ = &input;
  survey_ = survey;
  image_memo_.Forget();
  sift_memo_.Forget();
  regions_.clear();
}

void Describer::Start(const Picture& picture) {
  Start(Input());
  input_ = nullptr;
  picture_ = picture;
}

const Picture& Describer::Pixels(const Config& config) {
  if (input_ == nullptr) return picture_;
  image_memo_.Ensure(config.Key(Stage::kImage),
                     [&] { LoadPicture(*input_, survey_, config.image, picture_); });
  return picture_;
}

void Describer::CheckFits(const Config& config) {
  if (given() != nullptr) return;
  config.sift.CheckFits(ShrunkExtent(Pixels(config).original, config.image));
}

DescriptorView Describer::Describe(const Config& config, bool with_regions) {
  used_.clear();
  if (given() != nullptr) {
    CheckDescriptors(*given());
    return *given();
  }
  const Picture& picture = Pixels(config);
  sift_memo_.Ensure(config.Key(Stage::kSift),
                    [&] { describer_.Describe(picture, config.image, config.sift, patches_); });
  used_ = {{Stage::kImage, &image_memo_}, {Stage::kSift, &sift_memo_}};
  DescriptorView descriptors = patches_.descriptors.view();
  if (!with_regions) return descriptors;

  Regions& regions = regions_[config.SuperpixelKey()];
  regions.memo.Ensure(config.SuperpixelKey(), [&] {
    regions.numbers =
        RegionsAt(superpixels_.Segment(picture.grey(), config.regions), patches_.centres);
  });
  used_[Stage::kRegions] = &regions.memo;
  descriptors.regions = regions.numbers;
  return descriptors;
}

}  // namespace patchlex
