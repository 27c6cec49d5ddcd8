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

// Calls use(first, inputs, context) for one slice of the files after another, as a path takes
// several times the memory of its text.
void ForEachSlice(std::span<const std::string> names, const Console& console, const auto& use) {
  constexpr std::size_t kSlice = 4096;
  for (std::size_t first = 0; first < names.size(); first += kSlice) {
    const auto slice = names.subspan(first, std::min(kSlice, names.size() - first));
    use(first, std::vector<Input>(slice.begin(), slice.end()),
        console.context().AsPartOf(static_cast<std::int64_t>(first), std::ssize(names)));
  }
}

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
