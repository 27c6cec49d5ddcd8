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
std::vector<std::string> VisibleEntries(const fs::path& folder) {
  std::error_code error;
  std::vector<std::string> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.') && name != "__MACOSX" && name != "@eaDir")
      entries.push_back(entry.path());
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
                  std::vector<std::string>& images) {
  if (!visited.insert(fs::canonical(folder)).second) return;
  for (std::string& entry : VisibleEntries(folder)) {
    if (IsFolder(entry)) {
      AppendImages(entry, visited, images);
    } else if (HasImageExtension(entry)) {
      images.push_back(std::move(entry));
    }
  }
}

// Folders such as train/ and test/, each with the classes inside it, are not classes themselves.
void CheckIsNotSplitLayout(const fs::path& root, const ImagesByClass& classes) {
  for (const auto& [name, images] : classes) {
    const std::string lower = Lowercase(name);
    if (lower != "train" && lower != "training") continue;
    const bool is_nested =
        std::ranges::none_of(images, [folder = root / name](const ListedImage& image) {
          return image.path.parent_path() == folder;
        });
    const bool has_held_out = std::ranges::any_of(classes, [](const auto& other) {
      return Lowercase(other.first).starts_with("test") ||
             Lowercase(other.first).starts_with("val");
    });
    if (is_nested && (has_held_out || classes.size() == 1)) {
      Fail<DataError>("{} holds a training set and a held-out one, not classes: use {}",
                      root.string(), (root / name).string());
    }
  }
}

ImagesByClass ReadClassFolders(const fs::path& root, std::vector<std::string>& remarks) {
  ImagesByClass classes;
  int loose = 0;
  for (const std::string& name : VisibleEntries(root)) {
    const fs::path entry = name;
    if (!IsFolder(entry)) {
      loose += HasImageExtension(entry) ? 1 : 0;
      continue;
    }
    std::set<fs::path> visited = {fs::canonical(root)};
    std::vector<std::string> images;
    AppendImages(entry, visited, images);
    for (const std::string& image : images) classes[entry.filename()].push_back({image});
    if (images.empty())
      remarks.push_back(fmt::format("{} has no images, so it is not a class", entry.string()));
  }
  if (loose > 0) {
    remarks.push_back(fmt::format("{} has images outside the class folders, which are not used: {}",
                                  root.string(), loose));
  }
  CheckIsNotSplitLayout(root, classes);
  if (classes.empty()) {
    Fail<DataError>("{} has no subfolders with images: put each class in a folder of its own",
                    root.string());
  }
  return classes;
}

void CheckSpellings(const fs::path& source, const std::vector<std::string>& classes) {
  std::map<std::string, std::string> spellings;
  for (const std::string& name : classes) {
    if (const auto [first, is_new] = spellings.emplace(FoldName(name), name); !is_new) {
      Fail<DataError>(
          "{}: the labels '{}' and '{}' differ only in case or spaces: spell them alike",
          source.string(), first->second, name);
    }
  }
}

}  // namespace

Dataset Dataset::Subset(std::span<const int> items) const {
  return {classes, Select(inputs, items), Select(labels, items), label_type,
          groups.empty() ? groups : Select(groups, items)};
}

Dataset LoadDataset(const fs::path& path) {
  Dataset dataset;
  std::map<std::string, int> first_members;
  for (auto& [name, images] : IsFolder(path) ? ReadClassFolders(path, dataset.remarks)
                                             : ReadLabelFile(path, dataset.remarks)) {
    std::ranges::sort(images, {}, &ListedImage::path);
    for (auto& [image, group] : images) {
      const int item = Size(dataset.inputs);
      dataset.inputs.emplace_back(std::move(image));
      dataset.labels.push_back(Size(dataset.classes));
      dataset.groups.push_back(group.empty() ? item
                                             : first_members.emplace(group, item).first->second);
    }
    dataset.classes.push_back(name);
  }
  if (first_members.empty()) dataset.groups.clear();
  CheckSpellings(path, dataset.classes);
  return dataset;
}

std::vector<std::string> ListImageNames(std::span<const fs::path> paths) {
  std::vector<std::string> images;
  for (const fs::path& path : paths) {
    const std::size_t before = images.size();
    std::set<fs::path> visited;
    IsFolder(path) ? AppendImages(path, visited, images) : images.push_back(path);
    if (images.size() == before) Fail<DataError>("{} has no images", path.string());
  }
  return images;
}

std::vector<Input> ListImages(std::span<const fs::path> paths) {
  const std::vector<std::string> names = ListImageNames(paths);
  return {names.begin(), names.end()};
}

}  // namespace patchlex
