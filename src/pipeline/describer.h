#pragma once

#include <map>
#include <string>

#include "core/stopwatch.h"
#include "pipeline/config.h"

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
  double seconds() const { return seconds_; }

 private:
  std::string key_;
  double seconds_ = 0;
};

// One worker's way from an input to its descriptors. Asked about the same input under several
// configurations, it repeats only the stages whose options differ from the last call's.
class Describer {
 public:
  // `input` must outlive the calls that follow.
  void Start(const Input& input);

  FloatView Pixels(const Config& config);

  // Dense SIFT, or the input's own descriptors. The view lasts until the next call.
  DescriptorView Describe(const Config& config, bool with_regions);

  // What the last Describe() would have taken on its own.
  double seconds() const { return seconds_; }

 private:
  struct Regions {
    StageMemo memo;
    std::vector<int> numbers;
  };

  const Input* input_ = nullptr;
  double seconds_ = 0;
  StageMemo image_memo_;
  Image image_;
  StageMemo sift_memo_;
  DenseSift sift_;
  Descriptors descriptors_;
  Superpixels superpixels_;
  std::map<std::string, Regions> regions_;
};

// Runs `work` on one input, and returns the input's fault, if any, with its name in the message.
// `item` numbers an input that has no path; −1 is for an input that stands alone.
std::exception_ptr CatchNamed(const Input& input, int item, const std::function<void()>& work);

inline void ThrowIf(const std::exception_ptr& error) {
  if (error) std::rethrow_exception(error);
}

}  // namespace patchlex
