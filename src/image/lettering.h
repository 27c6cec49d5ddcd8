#pragma once

#include <cstdint>
#include <string>

#include "patchlex/matrix.h"

namespace patchlex {

struct Lettering {
  Matrix<std::uint8_t> coverage;  // Cropped to the ink.
  int top = 0;                    // Of the ink, below that of the line.
};

// One line of UTF-8, in the system's sans-serif face, `size` pixels to the em.
Lettering RenderText(const std::string& text, int size, bool is_bold);

}  // namespace patchlex
