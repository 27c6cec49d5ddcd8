#include "console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>

#include "patchlex/error.h"
#include "tables.h"

namespace patchlex::cli {
namespace {

std::atomic<bool> is_interrupted = false;

}  // namespace

Console::Console(const Resources& resources, bool is_quiet)
    : progress_(isatty(STDERR_FILENO) != 0 ? ProgressPrinter::Style::kInPlace
                                           : ProgressPrinter::Style::kLines,
                [](const std::string& text) { std::fputs(text.c_str(), stderr); }),
      context_(resources, [this, is_quiet](const Progress& progress) {
        if (is_interrupted) throw Interrupted();
        if (progress.is_remark) return Remark(progress.stage);
        if (!is_quiet) progress_.Show(progress);
      }) {
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) { is_interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;  // A second Ctrl-C kills.
  sigaction(SIGINT, &action, nullptr);
  std::signal(SIGXFSZ, SIG_IGN);  // A write past a size limit then fails as on a full disk.
}

void Console::Print(std::string_view text) {
  progress_.Clear();
  static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  const std::string shown =
      is_terminal ? Printable(text, true) : "";  // CSV keeps names as they are.
  if (is_terminal) text = shown;
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw FileError(fmt::format("cannot write the output: {}", std::strerror(errno)));
  }
}

std::string Console::Skip(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const Error& thrown) {
    ++skipped_;
    Remark(thrown.what());
    return thrown.what();
  }
}

void Console::Report(const Screened& screened) {
  skipped_ += static_cast<int>(screened.unreadable.size());
  for (const std::string& message : screened.unreadable) Remark(message);
  for (const std::string& message : screened.remarks) Remark(message);
}

void Console::Remark(std::string_view message) {
  progress_.Clear();
  PrintError(message);
}

void Console::PrintError(std::string_view message) {
  std::fputs(fmt::format("patchlex: {}\n", Printable(message, true)).c_str(), stderr);
}

}  // namespace patchlex::cli
