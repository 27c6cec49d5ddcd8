#pragma once

#include <vips/vips.h>

#include <functional>
#include <memory>

#include "patchlex/error.h"

namespace patchlex {

struct Unref {
  void operator()(void* object) const { g_object_unref(object); }
};

template <typename T>
using Owned = std::unique_ptr<T, Unref>;

// Runs a job that calls libvips, and can be repeated. All threads share libvips' error log, so a
// job that fails is run again alone, for its own message.
void RunVips(const std::function<void()>& job);

class VipsError : public DataError {
 public:
  using DataError::DataError;
};

// Throws a VipsError with the first message in libvips' log.
[[noreturn]] void FailWithVipsError();

// Replaces `image` by operation(image, arguments...). Optional arguments are name-value pairs.
template <typename Operation, typename... Arguments>
void Apply(Owned<VipsImage>& image, Operation operation, Arguments... arguments) {
  VipsImage* result = nullptr;
  if (operation(image.get(), &result, arguments..., nullptr) != 0) FailWithVipsError();
  image.reset(result);
}

}  // namespace patchlex
