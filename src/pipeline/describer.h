#pragma once

#include <map>
#include <string>

#include "core/stopwatch.h"
#include "features/patches.h"
#include "pipeline/survey.h"

namespace patchlex {

// Remembers which options a buffer was last computed with, and how long that took.
class StageMemo {
 public:
  template <typename Compute>
  void Ensure(const std::string& key, const Compute& compute) {
    if (key == key_) return;
    key_.clear();
    const Stopwatch stopwatch;
    compute();
    seconds_ = stopwatch.Seconds();
    key_ = key;
  }
  void Forget() { key_.clear(), seconds_ = 0; }
  const std::string& key() const { return key_; }
  double seconds() const { return seconds_; }

 private:
  std::string key_;
  double seconds_ = 0;
};

// One worker's way from an input to its descriptors. Asked about the same input under several
// configurations, it repeats only the stages whose options differ from the last call's.
class Describer {
 public:
  // Both must outlive the calls that follow.
  void Start(const Input& input, const Survey* survey = nullptr);

  // For an input that is already the picture that every configuration asks for.
  void Start(const Picture& picture);

  const Picture& Pixels(const Config& config);

  // Throws a DataError if the input is an image that has no room for a patch.
  void CheckFits(const Config& config);

  // The patches' descriptors, or the input's own. The view lasts until the next call.
  DescriptorView Describe(const Config& config, bool with_regions);

  // Of the last input that was described; null if it gave its own descriptors.
  const Patches* patches() const { return given() == nullptr ? &patches_ : nullptr; }

  const DescriptorView* given() const { return std::get_if<DescriptorView>(input_); }

  // The stages that the last Describe() relied on.
  const std::map<Stage, const StageMemo*>& used() const { return used_; }

 private:
  struct Regions {
    StageMemo memo;
    std::vector<int> numbers;
  };

  const Input* input_ = nullptr;  // Null for a picture.
  const Survey* survey_ = nullptr;
  std::map<Stage, const StageMemo*> used_;
  StageMemo image_memo_;
  Picture picture_;
  StageMemo sift_memo_;
  PatchDescriber describer_;
  Patches patches_;
  Superpixels superpixels_;
  std::map<std::string, Regions> regions_;
};

}  // namespace patchlex
