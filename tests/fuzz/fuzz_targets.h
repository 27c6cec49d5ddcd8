// The readers of untrusted bytes. `make fuzz` runs them under libFuzzer, and the tests on a few
// seeded mutations. An Error is a fine answer; anything else is a bug.

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace patchlex::test {

struct FuzzTarget {
  std::string_view name;
  std::vector<std::string> (*seeds)();
  void (*read)(std::string_view bytes);

  bool Accepts(std::string_view bytes) const;
};

const std::vector<FuzzTarget>& FuzzTargets();

}  // namespace patchlex::test
