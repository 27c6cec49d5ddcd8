#include "patchlex/progress_printer.h"

#include <fmt/core.h>

#include <utility>

namespace patchlex {

using namespace std::chrono_literals;

void ProgressPrinter::Show(const Progress& progress) {
  if (progress.is_remark) {
    Clear();
    write_(fmt::format("patchlex: {}\n", progress.stage));
  }
  if (progress.done == progress.total) return;
  const Clock::time_point now = Clock::now();
  if (progress.stage != stage_) {
    stage_ = progress.stage;
    stage_start_ = now;
    if (style_ == Style::kLines) {
      write_(stage_ + '\n');
      last_shown_ = now;
    }
  }
  if (now - last_shown_ < (style_ == Style::kLines ? 10s : 200ms)) return;
  last_shown_ = now;

  const double share = static_cast<double>(progress.done) / static_cast<double>(progress.total);
  std::string line = fmt::format("{}: {:.0f}%", stage_, 100 * share);
  if (progress.done > 0) {
    const double left =
        std::chrono::duration<double>(now - stage_start_).count() * (1 - share) / share;
    line += left < 120 ? fmt::format(", {:.0f} s left", left + 0.5)
                       : fmt::format(", {:.0f} min left", left / 60);
  }
  if (style_ == Style::kLines) return write_(line + '\n');
  width_ = std::max(width_, line.size());
  write_(fmt::format("\r{:<{}}", line, width_));  // Notebooks know no escape code for erasing.
}

void ProgressPrinter::Clear() {
  if (width_ > 0) write_(fmt::format("\r{:{}}\r", "", std::exchange(width_, 0)));
}

}  // namespace patchlex
