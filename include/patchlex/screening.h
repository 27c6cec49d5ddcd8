// A look at every input before the long work: which are unreadable, and which are one picture.

#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "patchlex/context.h"
#include "patchlex/dataset.h"
#include "patchlex/options.h"

namespace patchlex {

struct ScreeningRules {
  bool skip_unreadable = false;  // Or else throw one error that lists them all.
  bool keep_duplicates = false;  // Let splits part them, as published protocols do.

  // First check the memory and report the disk for Model::Train() on all the items. Compare() and
  // Model::Retrain() plan for themselves.
  bool plans_training = true;
};

struct Survey;

// A data set that is fit to train on.
struct Screened {
  Dataset dataset;  // The readable items. Duplicates share a group, unless the rules keep them.
  std::vector<std::string> unreadable;       // What was wrong with each of the others.
  std::vector<std::vector<int>> duplicates;  // Sets of items that are one picture.

  // What the user should know of the data set, a sentence each.
  std::vector<std::string> remarks;

  std::vector<std::shared_ptr<const Survey>> surveys;  // The library's notes on each item.

  // With no findings.
  Screened Subset(std::span<const int> items) const;
};

// An input counts as unreadable if any of `candidates` cannot use it.
Screened Screen(const Dataset& dataset, std::span<const Options> candidates,
                const ScreeningRules& rules = {}, const Context& context = Context());

}  // namespace patchlex
