#pragma once

#include <filesystem>

namespace patchlex {

// libvips fills a short text or 1-bit PNM file with white or black, whatever it is told to fail on.
bool IsTruncatedPnm(const std::filesystem::path& path, int width, int height);

}  // namespace patchlex
