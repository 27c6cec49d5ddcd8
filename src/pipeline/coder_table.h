#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "codebook/learning.h"
#include "coding/coder.h"
#include "patchlex/options.h"

namespace patchlex {

struct CoderEntry {
  Choice description;
  std::vector<std::string_view> defaults;  // For other stages, as "stage.option=value".

  // Adds the coder's options to the list.
  std::function<void(std::vector<OptionInfo>&)> declare;

  // Learns, from k-means words, whatever else the coder needs.
  std::function<void(std::vector<OptionInfo>, const Learning&, Codebook&)> learn;

  std::function<std::unique_ptr<Coder>(std::vector<OptionInfo>, const Codebook&)> make;

  int moments = 0;  // Pooled values per word and dimension; 0 means one value per word.
};

// The last entry is "auto", which has options but neither learns nor makes a coder.
const std::vector<CoderEntry>& CoderTable();

const CoderEntry& FindCoder(std::string_view name);

}  // namespace patchlex
