#include "console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <utility>

#include "patchlex/error.h"
#include "tables.h"

namespace patchlex::cli {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> is_interrupted = false;

std::string Duration(double seconds) {
  const auto whole = static_cast<long>(seconds) + 1;
  return whole < 120 ? fmt::format("{} s", whole) : fmt::format("{} min", (whole + 30) / 60);
}

}  // namespace

Console::Console(int threads, bool is_quiet)
    : is_quiet_(is_quiet),
      is_terminal_(isatty(STDERR_FILENO) != 0),
      context_(threads, [this](const Progress& progress) { Show(progress); }) {
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) { is_interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;  // A second Ctrl-C kills.
  sigaction(SIGINT, &action, nullptr);
}

void Console::Print(std::string_view text) {
  ClearProgress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw FileError(fmt::format("cannot write the output: {}", std::strerror(errno)));
  }
}

std::string Console::Skip(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const Error& thrown) {
    ++skipped_;
    ClearProgress();
    PrintError(thrown.what());
    return thrown.what();
  }
}

void Console::PrintError(std::string_view message) {
  std::fputs(fmt::format("patchlex: {}\n", Printable(message, true)).c_str(), stderr);
}

void Console::Show(const Progress& progress) {
  if (is_interrupted) throw Interrupted();
  if (is_quiet_ || progress.done == progress.total) return;
  const Clock::time_point now = Clock::now();
  if (progress.stage != stage_) {
    stage_ = progress.stage;
    stage_start_ = last_shown_ = now;
    if (!is_terminal_) fmt::print(stderr, "{}\n", stage_);
  }
  if (now - last_shown_ < (is_terminal_ ? 100ms : 10s)) return;
  last_shown_ = now;

  const double share = static_cast<double>(progress.done) / static_cast<double>(progress.total);
  std::string line = fmt::format("{}: {:.0f}%", stage_, 100 * share);
  if (progress.done > 0) {
    const double elapsed = std::chrono::duration<double>(now - stage_start_).count();
    line += fmt::format(", {} left", Duration(elapsed * (1 - share) / share));
  }
  is_terminal_ ? fmt::print(stderr, "\r{}\033[K", line) : fmt::print(stderr, "{}\n", line);
  is_progress_visible_ = is_terminal_;
}

void Console::ClearProgress() {
  if (std::exchange(is_progress_visible_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace patchlex::cli
