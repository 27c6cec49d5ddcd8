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

  // For each input, its patient, batch or slide. Items with equal numbers are never parted by a
  // split. Empty means that each item stands alone.
  std::vector<int> groups = {};

  // What LoadDataset() passed over that might have been meant as data, for the user to read.
  std::vector<std::string> remarks = {};

  Dataset Subset(std::span<const int> items) const;
};

// Reads a folder with a subfolder of images per class, or a CSV file of paths, labels and groups.
// Classes and images are sorted by name. No image is opened yet.
Dataset LoadDataset(const std::filesystem::path& path);

// Replaces each folder by the images under it, sorted. Other paths stay as they are.
std::vector<Input> ListImages(std::span<const std::filesystem::path> paths);

// The same as text, which takes a fifth of the memory.
std::vector<std::string> ListImageNames(std::span<const std::filesystem::path> paths);

}  // namespace patchlex
