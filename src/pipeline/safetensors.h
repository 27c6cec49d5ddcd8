// The safetensors container, limited to what a model needs: float32 matrices, text metadata, and a
// last tensor that is a checksum of every byte before it.

#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/tensors.h"

namespace patchlex {

using Metadata = std::map<std::string, std::string>;

std::string WriteSafetensors(const Metadata& metadata,
                             const std::map<std::string, FloatView>& tensors);

// Both throw a DataError for anything malformed, and trust no size that the bytes state. Only
// ReadTensors() verifies the checksum, so that a reader can first tell a newer format from damage.
Metadata ReadMetadata(std::string_view bytes);
Tensors ReadTensors(std::string_view bytes);

}  // namespace patchlex
