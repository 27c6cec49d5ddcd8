#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "patchlex/progress_printer.h"
#include "patchlex/screening.h"

namespace patchlex::cli {

// Thrown from the progress listener after Ctrl-C, so that temporary files are removed.
struct Interrupted {};

// Results on standard output; progress and messages on standard error.
class Console {
 public:
  Console(const Resources& resources, bool is_quiet);
  ~Console() { progress_.Clear(); }
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  const Context& context() const { return context_; }

  void Print(std::string_view text);

  // Reports a bad input, counts it, and returns its message.
  std::string Skip(const std::exception_ptr& error);

  // Reports what screening found, and counts the bad inputs.
  void Report(const Screened& screened);
  void Remark(std::string_view message);

  int skipped() const { return skipped_; }

  static void PrintError(std::string_view message);

 private:
  ProgressPrinter progress_;
  Context context_;
  int skipped_ = 0;
};

}  // namespace patchlex::cli
