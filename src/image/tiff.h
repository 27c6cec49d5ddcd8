#pragma once

#include <filesystem>

namespace patchlex {

// libvips hands over YCbCr samples as if they were RGB, unless JPEG's decoder has converted them.
bool IsRawYCbCrTiff(const std::filesystem::path& path);

}  // namespace patchlex
