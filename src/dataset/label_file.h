#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace patchlex {

struct ListedImage {
  std::filesystem::path path;
  std::string group = {};  // Empty if it has none.
};

using ImagesByClass = std::map<std::string, std::vector<ListedImage>>;

// Reads a UTF-8 CSV file with an image's path, relative to the file, its label and perhaps its
// group on each row. A title and a header may stand above the table.
ImagesByClass ReadLabelFile(const std::filesystem::path& path, std::vector<std::string>& remarks);

}  // namespace patchlex
