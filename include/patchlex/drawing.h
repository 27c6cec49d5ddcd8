#pragma once

#include <cstdint>
#include <filesystem>

#include "patchlex/input.h"

namespace patchlex {

// A picture for people to look at.
struct Drawing {
  Matrix<std::uint8_t> pixels;  // Red, green and blue in turn along each row.

  int width() const { return pixels.cols() / 3; }
  int height() const { return pixels.rows(); }
  PixelView view() const { return {pixels.data(), SampleType::kUint8, height(), width(), 3}; }

  // In the format that the extension names. Replaces the file whole, or not at all.
  void Save(const std::filesystem::path& path) const;

  // Fails now, rather than after a long job, if Save() would.
  static void CheckWritable(const std::filesystem::path& path);
};

}  // namespace patchlex
