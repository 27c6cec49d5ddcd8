// The commands that make or use a model file, but for predict.

#include <fmt/format.h>

#include <limits>

#include "commands.h"
#include "tables.h"

namespace patchlex::cli {
namespace {

Json SummaryJson(const Model& model) {
  const TrainingSummary& summary = model.summary();
  Json json = EstimateJson(summary.estimate);
  json.update({{"folds", summary.folds},
               {"c", summary.c},
               {"images", summary.items},
               {"classes", model.classes()},
               {"vector_size", model.vector_size()}});
  json["learning_curve"] = Json::array();
  for (const auto& [items, estimate] : summary.curve) {
    Json& point = json["learning_curve"].emplace_back(EstimateJson(estimate));
    point["images"] = items;
  }
  for (const BlockInfo& block : model.blocks())
    json["blocks"].push_back(
        {{"name", block.name}, {"weight", block.weight}, {"size", block.size}});
  return json;
}

std::string EstimateText(const TrainingSummary& summary) {
  if (!summary.estimate) return "none, as no class has two distinct images or groups";
  if (summary.folds == 1) return Percent(*summary.estimate) + ", on held-out images";
  return fmt::format("{}, cross-validated in {} folds", Percent(*summary.estimate), summary.folds);
}

// Heaviest first.
std::string BlocksText(const Model& model) {
  std::vector<BlockInfo> blocks = model.blocks();
  if (blocks.size() == 1) return Printable(blocks[0].name);
  std::ranges::stable_sort(blocks, std::greater(), &BlockInfo::weight);
  std::string text;
  for (const BlockInfo& block : blocks)
    text += fmt::format("{}{} ({:.0f}%)", text.empty() ? "" : ", ", Printable(block.name),
                        100 * block.weight);
  return text;
}

// NumPy's format 1.0: a magic string, the header's length, and a header padded to 64 bytes.
std::string NpyHeader(std::size_t rows, int cols) {
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) +
         fmt::format("{:<117}\n",
                     fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                                 rows, cols));
}

}  // namespace

ExitStatus Train(const Arguments& arguments, Console& console) {
  const std::optional<Model> codebook =
      arguments.codebook.empty()
          ? std::nullopt
          : std::optional(Model::Load(arguments.codebook, console.context()));
  Options options = codebook ? codebook->options() : arguments.recipe.Candidates()[0].options;
  if (codebook) {
    for (const std::string& setting : arguments.recipe.settings) options.Set(setting);
  }
  const Dataset dataset = LoadDataset(arguments.data);
  CheckOutputs(arguments, dataset.inputs);
  Report report(console.context());
  ScreeningRules rules = arguments.rules;
  rules.plans_training = !codebook;
  const Screened screened = Screen(dataset, {&options, 1}, rules, report.context());
  console.Report(screened);
  const Model model = !arguments.report.empty() ? report.Train(screened, options, codebook)
                      : codebook ? codebook->Retrain(screened, options, console.context())
                                 : Model::Train(screened, options, console.context());
  model.Save(arguments.output);
  if (!arguments.report.empty()) report.Save(arguments.report);
  Json json = SummaryJson(model);
  json.update(FindingsJson(screened));
  const bool is_auto = ToText(options.Get("coder.name")) == "auto";
  console.Print(arguments.format == "json"
                    ? JsonLine(json)
                    : fmt::format("Trained on {} images of {} classes, with C = {}.\n{}: {}\n"
                                  "Estimated balanced accuracy: {}\n{}",
                                  model.summary().items, model.classes().size(), model.summary().c,
                                  is_auto ? "Chose the blocks" : "Coder", BlocksText(model),
                                  EstimateText(model.summary()),
                                  Saved(arguments.output) + Saved(arguments.report)));
  return StatusOf(console);
}

ExitStatus Test(const Arguments& arguments, Console& console) {
  const Model model = Model::Load(arguments.model, console.context());
  const Dataset dataset = LoadDataset(arguments.data);
  for (const std::string& remark : dataset.remarks) console.Remark(remark);
  CheckOutputs(arguments, dataset.inputs);
  const auto skip = [&](const Outcome& outcome) { console.Skip(outcome.error); };
  Report report(console.context());
  const Score score = arguments.report.empty() ? model.Test(dataset, console.context(), skip)
                                               : report.Test(model, dataset, skip);
  if (score.Count() == 0)
    throw DataError(fmt::format("{} has no readable image", arguments.data.string()));
  if (!arguments.report.empty()) report.Save(arguments.report);

  const Estimate estimate = score.Interval();
  Json json = EstimateJson(estimate);
  json.update({{"accuracy", score.Accuracy()},
               {"images", score.Count()},
               {"unreadable", console.skipped()},
               {"classes", score.classes}});
  std::vector<Row> rows = {{"Class", "Images", "Recall"}};
  for (int c = 0; c < score.confusion.rows(); ++c) {
    json["confusion"].push_back(std::vector(score.confusion[c].begin(), score.confusion[c].end()));
    if (score.Count(c) == 0) continue;
    json["recall"][score.classes[c]] = score.Recall(c);
    rows.push_back({score.classes[c], std::to_string(score.Count(c)), Percent(score.Recall(c))});
  }
  console.Print(arguments.format == "json"
                    ? JsonLine(json)
                    : fmt::format("{}\nBalanced accuracy: {} on {} images\n{}", Table(rows, "<>>"),
                                  Percent(estimate), score.Count(), Saved(arguments.report)));
  return StatusOf(console);
}

ExitStatus Encode(const Arguments& arguments, Console& console) {
  const Model model = Model::Load(arguments.model, console.context());
  const std::vector<std::string> names = ListImageNames(arguments.inputs);
  ForEachSlice(names, console,
               [&](std::size_t /*first*/, std::span<const Input> inputs,
                   const Context& /*context*/) { CheckOutputs(arguments, inputs); });
  const std::vector<float> missing(model.vector_size(), std::numeric_limits<float>::quiet_NaN());

  OutputFile file(arguments.output);
  file.Write(NpyHeader(names.size(), model.vector_size()));
  const auto write = [&](const Outcome& outcome) {
    if (outcome.error) console.Skip(outcome.error);
    const std::span<const float> row = outcome.error ? missing : outcome.values;
    file.Write({reinterpret_cast<const char*>(row.data()), row.size_bytes()});
  };
  ForEachSlice(names, console,
               [&](std::size_t /*first*/, std::span<const Input> inputs, const Context& context) {
                 model.StreamVectors(inputs, context, write);
               });
  file.Commit();
  for (const std::string& name : names) console.Print(Printable(name) + '\n');
  return StatusOf(console);
}

ExitStatus Inspect(const Arguments& arguments, Console& console) {
  if (!arguments.inputs.empty()) return InspectImages(arguments, console);
  const Model model = Model::Load(arguments.model, console.context());
  if (arguments.format == "json") {
    Json json = SummaryJson(model);
    json["format_version"] = Model::kFormatVersion;
    json["options"] = Json::parse(model.options().ToJson());
    console.Print(JsonLine(json));
    return kDone;
  }
  std::vector<Row> rows = {
      {"Format version", std::to_string(Model::kFormatVersion)},
      {"Classes", fmt::format("{}: {}", model.classes().size(), fmt::join(model.classes(), ", "))},
      {"Training images", std::to_string(model.summary().items)},
      {"Estimated accuracy", EstimateText(model.summary())},
      {"C", fmt::to_string(model.summary().c)},
      {"Blocks", BlocksText(model)},
      {"Values per image", std::to_string(model.vector_size())},
      {}};
  for (const OptionInfo& option : model.options().list())
    rows.push_back({option.name, ToText(option.value)});
  console.Print(Table(rows, "<<"));
  return kDone;
}

}  // namespace patchlex::cli
