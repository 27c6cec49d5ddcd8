#include "core/reservation.h"

#include <pthread.h>

#include <atomic>
#include <utility>

#include "core/fail.h"
#include "core/machine.h"

namespace patchlex {
namespace {

thread_local std::int64_t memory_limit = 0;  // 0 outside a job.
std::atomic<std::int64_t> reserved = 0;

}  // namespace

MemoryLimit::MemoryLimit(std::int64_t bytes) : outer_(std::exchange(memory_limit, bytes)) {}
MemoryLimit::~MemoryLimit() { memory_limit = outer_; }

void Reservation::Check(std::int64_t bytes) {
  if (memory_limit == 0 || bytes <= memory_limit / 2) return;
  Fail<DataError>("decoding it takes {}, over half of the memory: raise --memory",
                  BytesText(static_cast<double>(bytes)));
}

Reservation::Reservation(std::int64_t bytes) : bytes_(memory_limit == 0 ? 0 : bytes) {
  [[maybe_unused]] static const int kForgets =
      pthread_atfork(nullptr, nullptr, [] { reserved = 0; });
  Check(bytes_);
  for (std::int64_t held = reserved; bytes_ > 0; held = reserved) {
    if (held > 0 && held + bytes_ > memory_limit / 4) {
      reserved.wait(held);
    } else if (reserved.compare_exchange_strong(held, held + bytes_)) {
      break;
    }
  }
}

Reservation::~Reservation() {
  if (bytes_ == 0) return;
  reserved -= bytes_;
  reserved.notify_all();
}

}  // namespace patchlex
