// The commands that make or use a model file.

#include <fmt/format.h>

#include <limits>

#include "commands.h"
#include "tables.h"

namespace patchlex::cli {
namespace {

namespace fs = std::filesystem;

std::string PathOf(const Input& input) { return std::get<fs::path>(input).string(); }

ExitStatus StatusOf(const Console& console) {
  return console.skipped() > 0 ? kSomeUnreadable : kDone;
}

void CheckOutput(const Arguments& arguments, std::vector<Input> inputs) {
  OutputFile::CheckWritable(arguments.output);
  if (!fs::exists(arguments.output)) return;
  inputs.insert(inputs.end(), {arguments.data, arguments.model, arguments.recipe.config});
  for (const Input& input : inputs) {
    if (std::error_code ignored; fs::equivalent(arguments.output, PathOf(input), ignored)) {
      throw OptionError(fmt::format("the output {} is also an input", arguments.output.string()));
    }
  }
}

Json SummaryJson(const Model& model) {
  const TrainingSummary& summary = model.summary();
  return {{"balanced_accuracy", OrNull(summary.estimate)},
          {"folds", summary.folds},
          {"c", summary.c},
          {"images", summary.items},
          {"classes", model.classes()},
          {"vector_size", model.vector_size()}};
}

std::string EstimateText(const TrainingSummary& summary) {
  if (!summary.estimate) return "none, as no class has two images";
  return fmt::format("{} (cross-validated in {} folds)", Percent(*summary.estimate), summary.folds);
}

// NumPy's format 1.0: a magic string, the header's length, and a header padded to 64 bytes.
std::string NpyHeader(std::size_t rows, int cols) {
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) +
         fmt::format("{:<117}\n",
                     fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                                 rows, cols));
}

// One input's result: its best classes, or its error.
struct Answer {
  std::string path;
  std::vector<std::pair<std::string, float>> top;
  std::string error;
};

std::string TableLine(const Answer& answer, std::size_t path_width) {
  std::string line = Printable(answer.path);
  line.resize(std::max(line.size(), path_width), ' ');
  for (const auto& [label, score] : answer.top)
    line += fmt::format("  {} ({:+.2f})", Printable(label), score);
  return line + (answer.top.empty() ? "  (unreadable)\n" : "\n");
}

std::string CsvHeader(int top) {
  Row row = {"path", "label", "score"};
  for (int i = 2; i <= top; ++i)
    row.insert(row.end(), {fmt::format("label_{}", i), fmt::format("score_{}", i)});
  row.emplace_back("error");
  return CsvLine(row);
}

std::string CsvRow(const Answer& answer, int top) {
  Row row = {CsvText(answer.path)};
  for (const auto& [label, score] : answer.top)
    row.insert(row.end(), {CsvText(label), fmt::to_string(score)});
  row.resize(1 + 2 * top);
  row.push_back(answer.error.empty() ? "" : CsvText(answer.error));
  return CsvLine(row);
}

Json AnswerJson(const Answer& answer) {
  if (answer.top.empty()) return {{"path", answer.path}, {"error", answer.error}};
  Json line = {
      {"path", answer.path}, {"label", answer.top[0].first}, {"score", answer.top[0].second}};
  for (const auto& [label, score] : answer.top)
    line["top"].push_back({{"label", label}, {"score", score}});
  return line;
}

}  // namespace

ExitStatus Train(const Arguments& arguments, Console& console) {
  const Options options = arguments.recipe.Candidates()[0].options;
  const Dataset dataset = LoadDataset(arguments.data);
  CheckOutput(arguments, dataset.inputs);
  const Model model = Model::Train(dataset, options, console.context());
  model.Save(arguments.output);
  console.Print(
      arguments.format == "json"
          ? JsonLine(SummaryJson(model))
          : fmt::format("Trained on {} images of {} classes, with the {} coder and C = {}.\n"
                        "Estimated balanced accuracy: {}\nSaved {}\n",
                        model.summary().items, model.classes().size(),
                        ToText(options.Get("coder.name")), model.summary().c,
                        EstimateText(model.summary()), Printable(arguments.output.string())));
  return kDone;
}

ExitStatus Predict(const Arguments& arguments, Console& console) {
  const Model model = Model::Load(arguments.model);
  const std::vector<Input> inputs = ListImages(arguments.inputs);
  const int top = std::min(arguments.top, static_cast<int>(model.classes().size()));
  std::size_t path_width = 0;
  for (const Input& input : inputs) path_width = std::max(path_width, PathOf(input).size());

  model.StreamScores(inputs, console.context(), [&](const Outcome& outcome) {
    Answer answer{
        PathOf(inputs[outcome.item]), {}, outcome.error ? console.Skip(outcome.error) : ""};
    if (!outcome.error) {
      for (const int c : model.ToPrediction(outcome.values).Top(top)) {
        answer.top.emplace_back(model.classes()[c], outcome.values[c]);
      }
    }
    if (arguments.format == "csv" && outcome.item == 0) console.Print(CsvHeader(top));
    console.Print(arguments.format == "csv"     ? CsvRow(answer, top)
                  : arguments.format == "jsonl" ? JsonLine(AnswerJson(answer))
                                                : TableLine(answer, path_width));
  });
  return StatusOf(console);
}

ExitStatus Test(const Arguments& arguments, Console& console) {
  const Model model = Model::Load(arguments.model);
  const Score score = model.Test(LoadDataset(arguments.data), console.context(),
                                 [&](const Outcome& outcome) { console.Skip(outcome.error); });
  if (score.Count() == 0)
    throw DataError(fmt::format("{} has no readable image", arguments.data.string()));

  Json json = {{"balanced_accuracy", score.BalancedAccuracy()},
               {"accuracy", score.Accuracy()},
               {"images", score.Count()},
               {"unreadable", console.skipped()},
               {"classes", score.classes}};
  std::vector<Row> rows = {{"Class", "Images", "Recall"}};
  for (int c = 0; c < score.confusion.rows(); ++c) {
    json["confusion"].push_back(std::vector(score.confusion[c].begin(), score.confusion[c].end()));
    if (score.Count(c) == 0) continue;
    json["recall"][score.classes[c]] = score.Recall(c);
    rows.push_back({score.classes[c], std::to_string(score.Count(c)), Percent(score.Recall(c))});
  }
  console.Print(arguments.format == "json"
                    ? JsonLine(json)
                    : fmt::format("{}\nBalanced accuracy: {} on {} images\n", Table(rows, "<>>"),
                                  Percent(score.BalancedAccuracy()), score.Count()));
  return StatusOf(console);
}

ExitStatus Encode(const Arguments& arguments, Console& console) {
  const Model model = Model::Load(arguments.model);
  const std::vector<Input> inputs = ListImages(arguments.inputs);
  CheckOutput(arguments, inputs);
  const std::vector<float> missing(model.vector_size(), std::numeric_limits<float>::quiet_NaN());

  OutputFile file(arguments.output);
  file.Write(NpyHeader(inputs.size(), model.vector_size()));
  model.StreamVectors(inputs, console.context(), [&](const Outcome& outcome) {
    if (outcome.error) console.Skip(outcome.error);
    const std::span<const float> row = outcome.error ? missing : outcome.values;
    file.Write({reinterpret_cast<const char*>(row.data()), row.size_bytes()});
  });
  file.Commit();
  for (const Input& input : inputs) console.Print(Printable(PathOf(input)) + '\n');
  return StatusOf(console);
}

ExitStatus Inspect(const Arguments& arguments, Console& console) {
  const Model model = Model::Load(arguments.model);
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
      {"Values per image", std::to_string(model.vector_size())},
      {}};
  for (const OptionInfo& option : model.options().list())
    rows.push_back({option.name, ToText(option.value)});
  console.Print(Table(rows, "<<"));
  return kDone;
}

}  // namespace patchlex::cli
