#include "core/text.h"

#include <glib.h>

#include <memory>

namespace patchlex {

bool IsUtf8(std::string_view text) {
  return g_utf8_validate_len(text.data(), text.size(), nullptr) == TRUE;
}

std::string FoldName(std::string_view name) {
  if (!IsUtf8(name) || name.empty()) return std::string(name);
  using Text = std::unique_ptr<char, decltype(&g_free)>;
  const Text lower(g_utf8_casefold(name.data(), std::ssize(name)), g_free);
  const Text plain(g_utf8_normalize(lower.get(), -1, G_NORMALIZE_ALL), g_free);
  std::string folded = plain.get();  // Normalising has made every kind of space this one.
  std::erase(folded, ' ');
  return folded;
}

}  // namespace patchlex
