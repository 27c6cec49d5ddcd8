// Room for a need that no plan can foresee, as when a decoder turns out to hold a whole image.

#pragma once

#include <cstdint>

namespace patchlex {

// Tells reservations on this thread how much memory its job may use. A Context's loops do this.
class MemoryLimit {
 public:
  explicit MemoryLimit(std::int64_t bytes);
  ~MemoryLimit();
  MemoryLimit(const MemoryLimit&) = delete;
  MemoryLimit& operator=(const MemoryLimit&) = delete;

 private:
  std::int64_t outer_;
};

class Reservation {
 public:
  // Waits until the process's reservations fit in a quarter of the limit, or this is the only one.
  explicit Reservation(std::int64_t bytes);
  ~Reservation();
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;

  // Throws a DataError for over half of the limit, as the constructor does.
  static void Check(std::int64_t bytes);

 private:
  std::int64_t bytes_;
};

}  // namespace patchlex
