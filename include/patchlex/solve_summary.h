#pragma once

namespace patchlex {

// How low-rank sparse coding ended on one region.
struct SolveSummary {
  int region = 0;
  int descriptors = 0;
  int words = 0;  // In the region's dictionary.
  int iterations = 0;
  bool converged = false;
  double primal_residual = 0;  // Both are relative to ‖X‖_F.
  double dual_residual = 0;
  double objective = 0;
  int rank = 0;  // Of the low-rank copy of the codes.
};

}  // namespace patchlex
