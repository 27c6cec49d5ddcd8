#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "patchlex/input.h"

namespace patchlex {

// Labelled items.
struct Dataset {
  std::vector<std::string> classes;
  std::vector<Input> inputs;
  std::vector<int> labels;  // For each input, an index into `classes`.

  // What the class names spell: "text", "integer", "real" or "boolean". A model only records it,
  // so that a language with typed labels gets its own back.
  std::string label_type = "text";

  Dataset Subset(std::span<const int> items) const;
};

// Reads a folder with a subfolder of images per class, or a CSV file of paths and labels. Classes
// and images are sorted by name. No image is opened yet.
Dataset LoadDataset(const std::filesystem::path& path);

// Replaces each folder by the images under it, sorted. Other paths stay as they are.
std::vector<Input> ListImages(std::span<const std::filesystem::path> paths);

}  // namespace patchlex
