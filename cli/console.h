#pragma once

#include <chrono>
#include <exception>
#include <string>
#include <string_view>

#include "patchlex/context.h"

namespace patchlex::cli {

// Thrown from the progress listener after Ctrl-C, so that temporary files are removed.
struct Interrupted {};

// Results on standard output; progress and messages on standard error.
class Console {
 public:
  Console(int threads, bool is_quiet);
  ~Console() { ClearProgress(); }
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  const Context& context() const { return context_; }

  void Print(std::string_view text);

  // Reports a bad input, counts it, and returns its message.
  std::string Skip(const std::exception_ptr& error);
  int skipped() const { return skipped_; }

  static void PrintError(std::string_view message);

 private:
  using Clock = std::chrono::steady_clock;

  void Show(const Progress& progress);
  void ClearProgress();

  bool is_quiet_;
  bool is_terminal_;
  bool is_progress_visible_ = false;
  int skipped_ = 0;
  std::string stage_;
  Clock::time_point stage_start_;
  Clock::time_point last_shown_;
  Context context_;
};

}  // namespace patchlex::cli
