// Small pictures for the page, as the bytes of JPEG files. Descriptors give none.

#pragma once

#include "report/canvas.h"

namespace patchlex {

std::string ToJpeg(const Canvas& canvas, int quality);

std::string ThumbnailJpeg(const Model& model, const Input& input, int side);

// The image, and beside it the evidence for a class.
std::string HeatJpeg(const Model& model, const Input& input, int label);

}  // namespace patchlex
