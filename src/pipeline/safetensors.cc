#include "pipeline/safetensors.h"

#include <xxhash.h>

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "core/numeric.h"
#include "pipeline/json_count.h"

namespace patchlex {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

using Json = nlohmann::json;

constexpr std::size_t kWord = sizeof(std::uint64_t);
constexpr const char* kMetadata = "__metadata__";
constexpr const char* kChecksum = "checksum";

void AppendWord(std::uint64_t word, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&word), kWord);
}

std::uint64_t ReadWord(std::string_view bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes.data(), kWord);
  return word;
}

// Calls read(header, data). Whatever is missing or mistyped in the header counts as damage.
template <typename Read>
auto WithHeader(std::string_view bytes, const Read& read) {
  if (bytes.size() <= kWord || bytes[kWord] != '{' || ReadWord(bytes) > bytes.size() - kWord) {
    Fail<DataError>("it is cut short, or is another kind of file");
  }
  try {
    return read(Json::parse(bytes.substr(kWord, ReadWord(bytes))),
                bytes.substr(kWord + ReadWord(bytes)));
  } catch (const Json::exception&) {
    Fail<DataError>("its header is damaged");
  }
}

}  // namespace

std::string WriteSafetensors(const Metadata& metadata,
                             const std::map<std::string, FloatView>& tensors) {
  Json header = {{kMetadata, metadata}};
  std::size_t end = 0;
  const auto declare = [&](const std::string& name, const char* type, const Json& shape,
                           std::size_t size) {
    header[name] = {{"dtype", type}, {"shape", shape}, {"data_offsets", {end, end + size}}};
    end += size;
  };
  for (const auto& [name, tensor] : tensors) {
    declare(name, "F32", {tensor.rows(), tensor.cols()},
            sizeof(float) * tensor.rows() * tensor.cols());
  }
  declare(kChecksum, "U8", Json::array({kWord}), kWord);
  std::string text = header.dump();
  text.append((kWord - text.size() % kWord) % kWord, ' ');

  std::string bytes;
  bytes.reserve(kWord + text.size() + end);
  AppendWord(text.size(), bytes);
  bytes += text;
  for (const auto& [name, tensor] : tensors) {
    for (int i = 0; i < tensor.rows(); ++i) {
      bytes.append(reinterpret_cast<const char*>(tensor[i].data()), tensor[i].size_bytes());
    }
  }
  AppendWord(XXH3_64bits(bytes.data(), bytes.size()), bytes);
  return bytes;
}

Metadata ReadMetadata(std::string_view bytes) {
  return WithHeader(bytes, [](const Json& header, std::string_view /*data*/) {
    return header.contains(kMetadata) ? header.at(kMetadata).get<Metadata>() : Metadata();
  });
}

Tensors ReadTensors(std::string_view bytes) {
  return WithHeader(bytes, [&](const Json& header, std::string_view data) {
    const std::size_t checked = bytes.size() - kWord;
    if (XXH3_64bits(bytes.data(), checked) != ReadWord(bytes.substr(checked))) {
      Fail<DataError>("it is damaged or cut short: its checksum does not match");
    }
    Tensors tensors;
    std::uint64_t end = 0;  // Tensors lie back to back in name order, so no bytes count twice.
    for (const auto& [name, entry] : header.items()) {
      if (name == kMetadata || name == kChecksum) continue;
      const int rows = CountOf(entry.at("shape").at(0));
      const int cols = CountOf(entry.at("shape").at(1));
      const std::uint64_t size = sizeof(float) * rows * cols;
      if (entry.at("dtype") != "F32" || entry.at("shape") != Json{rows, cols} || rows < 1 ||
          cols < 1 || size > data.size() - end ||
          entry.at("data_offsets") != Json{end, end + size}) {
        Fail<DataError>("the tensor '{}' is malformed", name);
      }
      Matrix<float>& tensor = tensors[name];
      tensor.Resize(rows, cols);
      std::memcpy(tensor.data(), data.data() + end, size);
      end += size;
    }
    CheckFinite(tensors);
    return tensors;
  });
}

}  // namespace patchlex
