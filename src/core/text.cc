#include "core/text.h"

#include <glib.h>

namespace patchlex {

bool IsUtf8(std::string_view text) {
  return g_utf8_validate_len(text.data(), text.size(), nullptr) == TRUE;
}

}  // namespace patchlex
