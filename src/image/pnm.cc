#include "image/pnm.h"

#include <cctype>
#include <cstdint>
#include <fstream>

#include "core/files.h"

namespace patchlex {

bool IsTruncatedPnm(const std::filesystem::path& path, int width, int height) {
  // P1 and P4 are bits, P2 is grey text, and P3 is colour text.
  const int kind = std::ifstream(path, std::ios::binary).ignore().get();
  if (kind < '1' || kind > '4') return false;
  const std::string bytes = ReadFile(path);
  const int header = kind == '1' || kind == '4' ? 2 : 3;
  const std::int64_t samples =
      kind == '4' ? 0 : std::int64_t{width} * height * (kind == '3' ? 3 : 1);
  const auto is_digit = [&](std::size_t at) {
    return at < bytes.size() && std::isdigit(static_cast<unsigned char>(bytes[at])) != 0;
  };

  std::size_t at = 2;
  for (std::int64_t numbers = 0; numbers < header + samples; ++at) {
    if (at < bytes.size() && bytes[at] == '#') at = bytes.find('\n', at);
    if (at >= bytes.size()) return true;
    if (is_digit(at) && (!is_digit(at + 1) || (kind == '1' && numbers >= header))) ++numbers;
  }
  return kind == '4' && bytes.size() < at + 1 + (std::size_t{7} + width) / 8 * height;
}

}  // namespace patchlex
