// The commands that train and test on splits of one data set.

#include <fmt/format.h>

#include "commands.h"
#include "tables.h"

namespace patchlex::cli {
namespace {

// Where whole groups could not meet the count that was asked for.
void ReportCounts(const Evaluation& evaluation, const Dataset& dataset, int wanted,
                  Console& console) {
  std::vector<std::vector<int>> counts(dataset.classes.size());
  for (const std::vector<int>& items : evaluation.training_items) {
    for (std::vector<int>& own : counts) own.push_back(0);
    for (const int item : items) ++counts[dataset.labels[item]].back();
  }
  for (std::size_t c = 0; c < counts.size(); ++c) {
    if (std::ranges::count(counts[c], wanted) == std::ssize(counts[c])) continue;
    console.Remark(fmt::format("to keep groups whole, the class '{}' trained on {} images",
                               dataset.classes[c], fmt::join(counts[c], ", ")));
  }
}

struct Results {
  std::vector<Evaluation> evaluations;
  Json findings;
};

Results Run(const std::vector<Candidate>& candidates, const Arguments& arguments,
            Console& console) {
  Dataset dataset = LoadDataset(arguments.data);
  if (!arguments.protocol.empty()) dataset = FindProtocol(arguments.protocol).Select(dataset);
  std::vector<Options> options(candidates.size());
  std::ranges::transform(candidates, options.begin(), &Candidate::options);
  ScreeningRules rules = arguments.rules;
  rules.plans_training = false;
  CheckOutputs(arguments, dataset.inputs);
  Report report(console.context());
  const Screened screened = Screen(dataset, options, rules, report.context());
  console.Report(screened);
  Results results{arguments.report.empty()
                      ? patchlex::Compare(screened, options, arguments.plan, console.context())
                      : report.Compare(screened, candidates, arguments.plan),
                  FindingsJson(screened)};
  if (!arguments.report.empty()) report.Save(arguments.report);
  if (arguments.plan.train_per_class > 0)
    ReportCounts(results.evaluations[0], screened.dataset, arguments.plan.train_per_class, console);
  for (const std::vector<int>& items : results.evaluations[0].training_items) {
    Json& paths = results.findings["training_images"].emplace_back();
    for (const int item : items) paths.push_back(PathOf(screened.dataset.inputs[item]));
  }
  return results;
}

Json EvaluationJson(const Evaluation& evaluation, const Options& options) {
  Json json = {{"balanced_accuracy", evaluation.Mean()},
               {"standard_deviation", OrNull(evaluation.Deviation())},
               {"milliseconds_per_image", 1000 * evaluation.seconds_per_item}};
  for (const Score& split : evaluation.splits) json["splits"].push_back(split.BalancedAccuracy());
  for (int c = 0; const std::string& name : evaluation.splits[0].classes)
    json["recall"][name] = evaluation.Recall(c++);
  for (const auto& estimate : evaluation.estimates)
    json["estimates"].push_back(EstimateJson(estimate));
  json["calibration_errors"] = evaluation.calibration_errors;
  json["options"] = Json::parse(options.ToJson());
  return json;
}

std::string Accuracy(const Evaluation& evaluation) {
  const auto deviation = evaluation.Deviation();
  return Percent(evaluation.Mean()) + (deviation ? fmt::format(" ± {:.2f}", 100 * *deviation) : "");
}

std::string SplitsText(const Evaluation& evaluation) {
  const std::size_t splits = evaluation.splits.size();
  return splits == 1 ? "one split"
                     : fmt::format("mean ± standard deviation over {} splits", splits);
}

struct Line {
  const Candidate& candidate;
  const Evaluation& evaluation;
  Difference difference;

  std::optional<double> Bound(double side) const {
    return difference.margin ? std::optional(difference.mean + side * *difference.margin)
                             : std::nullopt;
  }
};

std::string ComparisonJson(const std::vector<Line>& lines, Json json) {
  for (const Line& line : lines) {
    Json entry = {{"name", line.candidate.name},
                  {"difference", line.difference.mean},
                  {"difference_low", OrNull(line.Bound(-1))},
                  {"difference_high", OrNull(line.Bound(1))}};
    entry.update(EvaluationJson(line.evaluation, line.candidate.options));
    json["candidates"].push_back(entry);
  }
  return JsonLine(json);
}

std::string ComparisonCsv(const std::vector<Line>& lines) {
  const auto field = [](std::optional<double> value) {
    return value ? fmt::to_string(*value) : "";
  };
  std::string text = CsvLine({"name", "balanced_accuracy", "standard_deviation", "difference",
                              "difference_low", "difference_high", "milliseconds_per_image"});
  for (const Line& line : lines) {
    text += CsvLine({CsvText(line.candidate.name), field(line.evaluation.Mean()),
                     field(line.evaluation.Deviation()), field(line.difference.mean),
                     field(line.Bound(-1)), field(line.Bound(1)),
                     field(1000 * line.evaluation.seconds_per_item)});
  }
  return text;
}

std::string ComparisonTable(const std::vector<Line>& lines) {
  std::vector<Row> rows = {
      {"Candidate", "Balanced accuracy", "Difference", "95% interval", "ms/image"}};
  for (const Line& line : lines) {
    const bool is_baseline = &line == lines.data();
    const bool has_interval = !is_baseline && line.difference.margin;
    rows.push_back({line.candidate.name, Accuracy(line.evaluation),
                    is_baseline ? "" : fmt::format("{:+.2f}", 100 * line.difference.mean),
                    has_interval ? fmt::format("{:+.2f} to {:+.2f}", 100 * *line.Bound(-1),
                                               100 * *line.Bound(1))
                                 : "",
                    fmt::format("{:.1f}", 1000 * line.evaluation.seconds_per_item)});
  }
  return fmt::format("{}\nAccuracy: {}. Differences: in points, from the first candidate.\n",
                     Table(rows, "<>>>>"), SplitsText(lines[0].evaluation));
}

}  // namespace

ExitStatus Evaluate(const Arguments& arguments, Console& console) {
  const std::vector<Candidate> candidates = arguments.recipe.Candidates();
  const auto [evaluations, findings] = Run(candidates, arguments, console);
  const Evaluation& evaluation = evaluations[0];
  Json json = EvaluationJson(evaluation, candidates[0].options);
  json.update(findings);
  std::vector<Row> rows = {{"Class", "Recall"}};
  for (int c = 0; const std::string& name : evaluation.splits[0].classes)
    rows.push_back({name, Percent(evaluation.Recall(c++))});
  console.Print(arguments.format == "json"
                    ? JsonLine(json)
                    : fmt::format("{}\nBalanced accuracy: {} ({})\n{}", Table(rows, "<>"),
                                  Accuracy(evaluation), SplitsText(evaluation),
                                  Saved(arguments.report)));
  return StatusOf(console);
}

ExitStatus Compare(const Arguments& arguments, Console& console) {
  const std::vector<Candidate> candidates = arguments.recipe.Candidates();
  if (candidates.size() < 2)
    throw OptionError(
        "compare needs two or more candidates: give --coder A,B, --preset A,B or --sweep");
  const auto [evaluations, findings] = Run(candidates, arguments, console);
  std::vector<Line> lines;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    lines.push_back(
        {candidates[i], evaluations[i], PairedDifference(evaluations[i], evaluations[0])});
  }
  console.Print(arguments.format == "json"  ? ComparisonJson(lines, findings)
                : arguments.format == "csv" ? ComparisonCsv(lines)
                                            : ComparisonTable(lines) + Saved(arguments.report));
  return StatusOf(console);
}

}  // namespace patchlex::cli
