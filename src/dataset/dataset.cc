#include "patchlex/dataset.h"

#include <map>
#include <set>

#include "core/fail.h"
#include "core/numeric.h"
#include "core/text.h"
#include "dataset/label_file.h"
#include "image/image.h"

namespace patchlex {
namespace {

namespace fs = std::filesystem;

// Sorted, without the hidden entries and the folders that archivers and file servers leave.
std::vector<fs::path> VisibleEntries(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.') && name != "__MACOSX" && name != "@eaDir") entries.push_back(entry);
  }
  if (error) Fail<FileError>("{}: {}", folder.string(), error.message());
  std::ranges::sort(entries);
  return entries;
}

bool IsFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

// `visited` keeps links from leading round in a loop.
void AppendImages(const fs::path& folder, std::set<fs::path>& visited,
                  std::vector<fs::path>& images) {
  if (!visited.insert(fs::canonical(folder)).second) return;
  for (const fs::path& entry : VisibleEntries(folder)) {
    if (IsFolder(entry)) {
      AppendImages(entry, visited, images);
    } else if (HasImageExtension(entry)) {
      images.push_back(entry);
    }
  }
}

// Folders such as train/ and test/, each with the classes inside it, are not classes themselves.
void CheckIsNotSplitLayout(const fs::path& root, const ImagesByClass& classes) {
  for (const auto& [name, images] : classes) {
    const std::string lower = Lowercase(name);
    if (lower != "train" && lower != "training") continue;
    const bool is_nested = std::ranges::none_of(
        images,
        [folder = root / name](const fs::path& image) { return image.parent_path() == folder; });
    const bool has_held_out = std::ranges::any_of(classes, [](const auto& other) {
      return Lowercase(other.first).starts_with("test") ||
             Lowercase(other.first).starts_with("val");
    });
    if (is_nested && has_held_out) {
      Fail<DataError>("{} holds a training set and a held-out one, not classes: use {}",
                      root.string(), (root / name).string());
    }
  }
}

ImagesByClass ReadClassFolders(const fs::path& root) {
  ImagesByClass classes;
  for (const fs::path& folder : VisibleEntries(root)) {
    if (!IsFolder(folder)) continue;
    std::set<fs::path> visited = {fs::canonical(root)};
    std::vector<fs::path> images;
    AppendImages(folder, visited, images);
    if (!images.empty()) classes[folder.filename()] = std::move(images);
  }
  CheckIsNotSplitLayout(root, classes);
  if (classes.empty()) {
    Fail<DataError>("{} has no subfolders with images: put each class in a folder of its own",
                    root.string());
  }
  return classes;
}

}  // namespace

Dataset Dataset::Subset(std::span<const int> items) const {
  Dataset subset{classes, {}, {}, label_type};
  for (const int item : items) {
    subset.inputs.push_back(inputs[item]);
    subset.labels.push_back(labels[item]);
  }
  return subset;
}

Dataset LoadDataset(const fs::path& path) {
  Dataset dataset;
  for (auto& [name, images] : IsFolder(path) ? ReadClassFolders(path) : ReadLabelFile(path)) {
    std::ranges::sort(images);
    dataset.inputs.insert(dataset.inputs.end(), images.begin(), images.end());
    dataset.labels.insert(dataset.labels.end(), images.size(), Size(dataset.classes));
    dataset.classes.push_back(name);
  }
  return dataset;
}

std::vector<Input> ListImages(std::span<const fs::path> paths) {
  std::vector<fs::path> images;
  for (const fs::path& path : paths) {
    const std::size_t before = images.size();
    std::set<fs::path> visited;
    IsFolder(path) ? AppendImages(path, visited, images) : images.push_back(path);
    if (images.size() == before) Fail<DataError>("{} has no images", path.string());
  }
  return {images.begin(), images.end()};
}

}  // namespace patchlex
