#include "core/fail.h"
#include "core/option_table.h"
#include "core/text.h"
#include "patchlex/evaluation.h"

namespace patchlex {
namespace {

// Splits at the commas outside brackets.
std::vector<std::string> SplitValues(std::string_view text) {
  std::vector<std::string> values(1);
  bool is_inside = false;
  for (const char c : text) {
    if (c == '[' || c == ']') {
      is_inside = c == '[';
    } else if (c == ',' && !is_inside) {
      values.emplace_back();
    } else {
      values.back() += c;
    }
  }
  return values;
}

// Replaces each candidate by one per value.
std::vector<Candidate> Vary(const std::vector<Candidate>& candidates, std::string_view name,
                            const std::vector<std::string>& values, const std::string& label) {
  const auto has_option = [&](const Candidate& candidate) {
    return std::ranges::count(candidate.options.list(), name, &OptionInfo::name) > 0;
  };
  const bool is_known = std::ranges::any_of(candidates, has_option);
  std::vector<Candidate> varied;
  for (const Candidate& candidate : candidates) {
    if (is_known && !has_option(candidate)) {
      varied.push_back(candidate);
      continue;
    }
    for (const std::string& value : values) {
      const std::string suffix = label.empty() ? "" : label + std::string(Trim(value));
      varied.push_back({std::string(Trim(candidate.name + suffix)),
                        Options(candidate.options).Set(name, value)});
    }
  }
  return varied;
}

}  // namespace

std::vector<Candidate> Recipe::Candidates() const {
  std::vector<Candidate> candidates;
  for (const std::string& preset : presets) {
    candidates.push_back({presets.size() > 1 || coders.empty() ? preset : "", Options(preset)});
    if (!config.empty()) candidates.back().options.SetFromFile(config);
  }
  if (!coders.empty()) candidates = Vary(candidates, "coder.name", coders, " ");

  // A change of coder would undo the settings before it.
  std::vector<std::string> ordered = settings;
  std::stable_partition(ordered.begin(), ordered.end(),
                        [](const std::string& s) { return SplitSetting(s).first == "coder.name"; });
  for (const std::string& setting : ordered) {
    const auto [name, value] = SplitSetting(setting);
    candidates = Vary(candidates, name, {std::string(value)}, "");
  }
  for (const std::string& sweep : sweeps) {
    const auto [name, values] = SplitSetting(sweep);
    if (name == "coder.name")
      Fail<OptionError>("coder.name cannot be swept: list the coders, as in --coder A,B");
    candidates = Vary(candidates, name, SplitValues(values), fmt::format(" {}=", name));
  }
  return candidates;
}

}  // namespace patchlex
