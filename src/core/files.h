#pragma once

#include <filesystem>
#include <string>

namespace patchlex {

// Throws a FileError that names the path unless it is a regular file.
void CheckIsFile(const std::filesystem::path& path);

std::string ReadFile(const std::filesystem::path& path);

}  // namespace patchlex
