#include "kernels/targets.h"

#include <hwy/targets.h>

#include <vector>

namespace patchlex::kernels {

void ForEachTarget(const std::function<void(std::string_view)>& visit) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } restore;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    visit(hwy::TargetName(target));
  }
}

std::string_view ActiveTarget() { return hwy::TargetName(hwy::SupportedAndGeneratedTargets()[0]); }

}  // namespace patchlex::kernels
