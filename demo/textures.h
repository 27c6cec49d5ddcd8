// Labelled textures for the demo and the tests. Every class scatters figures with the same total
// length of line, at any angle, among stray lines and noise. So brightness, contrast and the
// histogram of orientations tell nothing: only the local shapes do.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "patchlex/matrix.h"

namespace patchlex::demo {

std::vector<std::string> TextureClasses();

// `decoys` is the share of figures that are drawn from any class.
Matrix<std::uint8_t> MakeTexture(int label, int index, int side, double decoys = 0);

}  // namespace patchlex::demo
