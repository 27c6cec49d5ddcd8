#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <variant>

#include "patchlex/matrix.h"

namespace patchlex {

enum class SampleType { kUint8, kUint16, kFloat32, kFloat64 };  // Each twice the size of the last.

// An image in the caller's memory: contiguous rows of interleaved channels. One to four channels
// mean grey, grey and alpha, RGB, and RGBA.
struct PixelView {
  const void* data = nullptr;
  SampleType type = SampleType::kUint8;
  int height = 0;
  int width = 0;
  int channels = 1;

  std::size_t size_bytes() const {
    if (data == nullptr || std::min({height, width, channels}) < 0) return 0;
    return (std::size_t{1} << static_cast<int>(type)) * height * width * channels;
  }
};

// One item's local descriptors, of any dimension, in the caller's memory.
struct DescriptorView {
  FloatView values;  // One descriptor per row.

  // Each descriptor's (x, y), from 0 to 1 across the item. Empty means a sequence: evenly spaced
  // along x.
  FloatView positions = {};

  // Descriptors with equal numbers are coded jointly by `lrsc`. Empty means compact tiles.
  std::span<const int> regions = {};
};

// Descriptors that own their memory.
struct Descriptors {
  Matrix<float> values;     // One per row: scale after scale, each in reading order.
  Matrix<float> positions;  // The patches' centres (x, y), divided by the image's size.

  DescriptorView view() const { return {values, positions}; }
};

// Something to classify. Views must outlive the call that they are passed to.
using Input = std::variant<std::filesystem::path, PixelView, DescriptorView>;

}  // namespace patchlex
