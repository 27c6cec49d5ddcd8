#include "image/vips_image.h"

#include <mutex>
#include <shared_mutex>

#include "core/text.h"

namespace patchlex {
namespace {

void StartVips() {
  static std::once_flag once;
  std::call_once(once, [] {
    // Decoders' warnings would reach standard error without the name of their file.
    g_log_set_handler(
        "VIPS", G_LOG_LEVEL_WARNING, [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {},
        nullptr);
    if (VIPS_INIT("patchlex") != 0) FailWithVipsError();
    vips_cache_set_max(0);  // It would hold files open, and answer for files that have changed.
  });
}

}  // namespace

void RunVips(const std::function<void()>& job) {
  static std::shared_mutex log_mutex;
  StartVips();
  try {
    const std::shared_lock shared(log_mutex);
    job();
  } catch (const VipsError&) {
    const std::unique_lock alone(log_mutex);
    vips_error_clear();
    job();
  }
}

void FailWithVipsError() {
  const std::unique_ptr<char, decltype(&g_free)> log(vips_error_buffer_copy(), g_free);
  const auto lines = SplitText(log.get(), '\n');
  throw VipsError(std::string(lines.empty() || lines[0].empty() ? "it is damaged" : lines[0]));
}

}  // namespace patchlex
