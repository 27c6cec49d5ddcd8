#include "pipeline/cache.h"

#include <xxhash.h>

#include <array>
#include <cstring>
#include <fstream>

#include "core/fail.h"
#include "core/files.h"
#include "patchlex/output_file.h"

namespace patchlex {
namespace {

namespace fs = std::filesystem;

std::string RowsDigest(FloatView matrix) {
  std::string digests;
  for (int i = 0; i < matrix.rows(); ++i)
    digests += DigestOf({reinterpret_cast<const char*>(matrix[i].data()), matrix[i].size_bytes()});
  return DigestOf(digests);
}

std::string FileDigest(const fs::path& path) {
  CheckIsFile(path);
  std::ifstream file(path, std::ios::binary);
  std::string digests;
  std::array<char, 1 << 16> piece;
  while (file.read(piece.data(), piece.size()).gcount() > 0)
    digests += DigestOf({piece.data(), static_cast<std::size_t>(file.gcount())});
  if (!file.eof()) Fail<FileError>("{}: {}", path.string(), std::strerror(errno));
  return DigestOf(digests);
}

// Another version may compute other results.
std::string EntryName(std::string_view key) {
  return DigestOf(fmt::format(PATCHLEX_VERSION " {}", key)).insert(2, "/");
}

// It includes the name, so that an entry is not taken for another.
std::string Seal(const std::string& name, std::string_view bytes) {
  return DigestOf(name + DigestOf(bytes));
}

void MakeFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    Fail<FileError>("cannot make the cache folder {}: {}", folder.string(), error.message());
}

}  // namespace

std::string DigestOf(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string ContentOf(const Input& input) {
  if (const auto* path = std::get_if<fs::path>(&input)) return FileDigest(*path);
  if (const auto* pixels = std::get_if<PixelView>(&input)) {
    return DigestOf(fmt::format(
        "pixels {} {} {} {}", static_cast<int>(pixels->type), pixels->height, pixels->width,
        DigestOf({static_cast<const char*>(pixels->data), pixels->size_bytes()})));
  }
  const auto& [values, positions, regions] = std::get<DescriptorView>(input);
  return DigestOf("descriptors " + RowsDigest(values) + RowsDigest(positions) +
                  DigestOf({reinterpret_cast<const char*>(regions.data()), regions.size_bytes()}));
}

std::optional<std::string> Cache::Get(std::string_view key) const try {
  const std::string name = EntryName(key);
  std::string bytes = ReadFile(folder_ / name);
  const std::size_t size = bytes.size() - std::min<std::size_t>(bytes.size(), 32);
  if (bytes.substr(size) != Seal(name, {bytes.data(), size})) return std::nullopt;
  bytes.resize(size);
  return bytes;
} catch (const FileError&) {
  return std::nullopt;
}

void Cache::Put(std::string_view key, std::string_view bytes) const {
  const std::string name = EntryName(key);
  MakeFolder((folder_ / name).parent_path());
  OutputFile file(folder_ / name);
  file.Write(bytes);
  file.Write(Seal(name, bytes));
  file.Commit(false);
}

void Cache::CheckWritable() const {
  MakeFolder(folder_);
  OutputFile::CheckWritable(folder_ / "probe");
}

}  // namespace patchlex
