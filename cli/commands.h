#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "console.h"
#include "patchlex/patchlex.h"

namespace patchlex::cli {

enum ExitStatus {
  kDone = 0,
  kFailed = 1,
  kWrongUsage = 2,
  kSomeUnreadable = 3,
  kInterrupted = 130
};

// Every command's flags.
struct Arguments {
  std::filesystem::path data;
  std::filesystem::path model;
  std::filesystem::path output;
  std::filesystem::path report;
  std::filesystem::path codebook;
  std::vector<std::filesystem::path> inputs;
  Recipe recipe;  // Includes --seed, and the protocol's image size.
  SplitPlan plan;
  ScreeningRules rules;
  std::string protocol;
  std::string format = "table";
  int top = 1;
  double min_probability = 0;
  int tile = 0;
  std::optional<std::string> label;
  std::optional<int> region;
};

using Command = ExitStatus (*)(const Arguments&, Console&);

inline ExitStatus StatusOf(const Console& console) {
  return console.skipped() > 0 ? kSomeUnreadable : kDone;
}

// Fails now if an output cannot be written, or would replace an input.
void CheckOutputs(const Arguments& arguments, std::span<const Input> inputs);
void CheckPicture(const Arguments& arguments, std::span<const Input> inputs);

// A line that names an output, if there is one.
std::string Saved(const std::filesystem::path& path);

ExitStatus Train(const Arguments& arguments, Console& console);
ExitStatus Predict(const Arguments& arguments, Console& console);
ExitStatus Test(const Arguments& arguments, Console& console);
ExitStatus Encode(const Arguments& arguments, Console& console);
ExitStatus Inspect(const Arguments& arguments, Console& console);
ExitStatus InspectImages(const Arguments& arguments, Console& console);
ExitStatus Explain(const Arguments& arguments, Console& console);
ExitStatus Evaluate(const Arguments& arguments, Console& console);
ExitStatus Compare(const Arguments& arguments, Console& console);
ExitStatus ListOptions(const Arguments& arguments, Console& console);

}  // namespace patchlex::cli
