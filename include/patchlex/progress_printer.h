#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "patchlex/context.h"

namespace patchlex {

// Turns progress reports into text with the time remaining.
class ProgressPrinter {
 public:
  enum class Style {
    kInPlace,  // One line that rewrites itself, for terminals and notebooks.
    kLines,    // A line per stage, and one every ten seconds, for logs.
  };

  ProgressPrinter(Style style, std::function<void(const std::string&)> write)
      : style_(style), write_(std::move(write)) {}

  void Show(const Progress& progress);

  // Erases the line, so that other text can be written.
  void Clear();

 private:
  using Clock = std::chrono::steady_clock;

  Style style_;
  std::function<void(const std::string&)> write_;
  std::string stage_;
  Clock::time_point stage_start_;
  Clock::time_point last_shown_ = Clock::now();
  std::size_t width_ = 0;
};

}  // namespace patchlex
