#include "patchlex/screening.h"

#include <fmt/format.h>

#include "pipeline/budget.h"
#include "pipeline/faults.h"
#include "pipeline/survey.h"

namespace patchlex {
namespace {

// Every set with conflicting labels, and the first few others. `numbers` are the caller's.
void ReportDuplicates(const ScreeningRules& rules, std::span<const int> numbers,
                      Screened& screened) {
  constexpr int kMaxListed = 5;
  const Dataset& dataset = screened.dataset;
  std::vector<std::string> conflicts;
  std::string examples;
  int copies = 0;
  int agreeing = 0;
  for (const std::vector<int>& set : screened.duplicates) {
    copies += Size(set) - 1;
    const std::vector<int> labels = Select(dataset.labels, set);
    const bool agrees = std::ranges::min(labels) == std::ranges::max(labels);
    std::vector<std::string> names;
    for (const int item : set) {
      const std::string label = fmt::format(" ('{}')", dataset.classes[dataset.labels[item]]);
      names.push_back(NameOf(dataset.inputs[item], numbers[item]) + (agrees ? "" : label));
    }
    if (!agrees) {
      conflicts.push_back(
          fmt::format("one picture has conflicting labels: {}", fmt::join(names, ", ")));
    } else if (++agreeing <= kMaxListed) {
      examples += fmt::format("\n  {}", fmt::join(names, " = "));
    }
  }
  if (copies == 0) return;
  screened.remarks.push_back(fmt::format(
      "found {} duplicate image{}, {}{}{}", copies, copies == 1 ? "" : "s",
      rules.keep_duplicates ? "which splits may part from their originals"
                            : "which no split parts from their originals",
      examples,
      agreeing > kMaxListed ? fmt::format("\n  and {} more sets", agreeing - kMaxListed) : ""));
  screened.remarks.insert(screened.remarks.end(), conflicts.begin(), conflicts.end());
}

// Blank frames tell nothing of a patient or a batch, so they do not join the user's groups.
void GroupDuplicates(Screened& screened) {
  Dataset& dataset = screened.dataset;
  std::vector<std::vector<int>> sets = screened.duplicates;
  std::erase_if(sets, [&](const std::vector<int>& set) {
    const Survey& survey = *screened.surveys[set[0]];
    return !dataset.groups.empty() && survey.fingerprint.thumbnail && survey.high <= survey.low;
  });
  const std::vector<int> everything = Iota(Size(dataset.inputs));
  const std::size_t before = Labelling(dataset).GroupsAmong(everything).size();
  const bool had_groups = !dataset.groups.empty();
  dataset.groups = MergeGroups(Size(everything), dataset.groups, sets);
  if (const std::size_t after = Labelling(dataset).GroupsAmong(everything).size();
      had_groups && after < before)
    screened.remarks.push_back(fmt::format("duplicates join the {} groups into {}", before, after));
}

void ReportSmallClasses(Screened& screened) {
  constexpr int kEnough = 4;
  const Dataset& dataset = screened.dataset;
  const Labelling labelling(dataset);
  const std::vector<int> sizes = labelling.ClassSizes();
  const std::vector<int> counts = labelling.GroupCounts();
  for (int c = 0; c < labelling.classes; ++c) {
    const int groups = counts[c];
    if (groups >= kEnough) continue;
    screened.remarks.push_back(
        fmt::format("the class '{}' has only {} {}{}, so {}: add more", dataset.classes[c], groups,
                    groups == sizes[c] ? "image" : "independent group", groups == 1 ? "" : "s",
                    groups == 1 ? "folds cannot test it, and estimates leave it out"
                                : "estimates and probabilities are rough"));
  }
}

}  // namespace

Screened Screened::Subset(std::span<const int> items) const {
  return {dataset.Subset(items), {}, {}, {}, Select(surveys, items)};
}

Screened Screen(const Dataset& dataset, std::span<const Options> candidates,
                const ScreeningRules& rules, const Context& context) {
  if (candidates.empty()) Fail<OptionError>("there are no options to screen for");
  const std::vector<Config> configs(candidates.begin(), candidates.end());
  CheckTrainable(dataset);
  const std::vector<Item> all = ItemsOf(dataset.inputs);
  if (rules.plans_training) Budget(configs, all, Size(dataset.classes), context).Announce();
  const Surveyed surveyed = SurveyItems(all, configs, context);
  const std::vector<std::exception_ptr>& errors = surveyed.errors;
  if (!rules.skip_unreadable)
    ThrowIfAny(errors, " (on the command line, --skip-unreadable goes on)");
  std::vector<int> readable = Iota(Size(errors));
  std::erase_if(readable, [&](int item) { return errors[item] != nullptr; });

  Screened screened{dataset.Subset(readable),
                    MessagesOf(errors),
                    {},
                    dataset.remarks,
                    Select(surveyed.surveys, readable)};
  if (const auto sizes = Labelling(screened.dataset).ClassSizes(); std::ranges::min(sizes) == 0) {
    const std::string& name = dataset.classes[std::ranges::min_element(sizes) - sizes.begin()];
    ThrowIfAny(errors, fmt::format(", which leaves the class '{}' with none", name));
  }
  const float white = WhiteLevel(screened.surveys);
  if (white > 0 && configs[0].image.white_level == 0)
    screened.remarks.push_back(
        fmt::format("white is taken as {:g}; image.white_level sets another", white));
  auto [sets, series] = DuplicatesAmong(ItemsOf(screened.dataset.inputs, screened.surveys),
                                        configs[0], white, context);
  screened.duplicates = std::move(sets);
  ReportDuplicates(rules, readable, screened);
  for (const std::vector<int>& set : series) {
    screened.remarks.push_back(
        fmt::format("{} images look like {}, and are taken for a fixed camera's photographs: if "
                    "they are copies, give them one group",
                    set.size(), NameOf(screened.dataset.inputs[set[0]], readable[set[0]])));
  }
  if (!rules.keep_duplicates && !screened.duplicates.empty()) GroupDuplicates(screened);
  ReportSmallClasses(screened);
  return screened;
}

}  // namespace patchlex
