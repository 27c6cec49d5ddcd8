#pragma once

#include <fmt/core.h>

#include <utility>

#include "patchlex/error.h"

namespace patchlex {

template <typename Kind, typename... Args>
[[noreturn]] void Fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Kind(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace patchlex
