// The coder "auto": the blocks that it chooses among. Each row of the table is a pipeline up to the
// codes, as changes to the user's options; each grid of its pyramid is a block with its own weight.

#pragma once

#include "pipeline/config.h"

namespace patchlex {

struct AutoOptions {
  std::string blocks;  // All of them, unless an option says otherwise.
  int steps = 8;
  int max_images = 4000;

  void Declare(OptionTable& table);
};

struct BlockPlan {
  // The name without the grid: blocks of one kind share their codes.
  std::string kind() const { return name.substr(0, name.find(' ')); }

  std::string name;
  Config config;
  float weight;  // Before any validation. The weights sum to 1.
};

CoderEntry AutoEntry();

AutoOptions AutoOptionsOf(const Config& config);
void CheckAutoOptions(const Config& config);

// For any other coder, one block with the configuration itself. The caller's own descriptors
// cannot be varied, so they get the first row alone.
std::vector<BlockPlan> PlanBlocks(const Config& config, bool reads_images);

}  // namespace patchlex
