#pragma once

#include <string_view>

namespace patchlex {

// libvips fills a short text or 1-bit PNM file with white or black, whatever it is told to fail on.
bool IsTruncatedPnm(std::string_view bytes, int width, int height);

}  // namespace patchlex
