#include <fmt/format.h>

#include "commands.h"
#include "tables.h"

namespace patchlex::cli {
namespace {

constexpr std::array<const char*, 4> kWindowFields = {"x", "y", "width", "height"};

struct Guess {
  std::string label;
  float probability;
  float score;
};

// One input's result: its best classes, or its error.
struct Answer {
  std::string Label() const { return is_unsure ? "unsure" : top[0].label; }

  std::string path;
  std::vector<int> window = {};  // With --tile: x, y, width and height.
  std::vector<Guess> top = {};
  bool is_unsure = false;
  bool is_novel = false;
  float novelty = 0;
  std::string error = {};
};

std::string TableLine(const Answer& answer, std::size_t path_width) {
  std::string line = Printable(answer.path);
  line.resize(std::max(line.size(), path_width), ' ');
  if (!answer.window.empty())
    line += fmt::format("  {:>6} {:>6}", answer.window[0], answer.window[1]);
  if (answer.top.empty()) line += "  (unreadable)";
  if (answer.is_unsure) line += "  unsure:";
  for (const Guess& guess : answer.top)
    line += fmt::format("  {} ({:.0f}%)", Printable(guess.label), 100 * guess.probability);
  return line + (answer.is_novel ? "  unlike the training images\n" : "\n");
}

std::string CsvHeader(int top, bool has_windows) {
  Row row = {"path", "label", "probability", "score"};
  for (int i = 2; i <= top; ++i) {
    for (const char* name : {"label", "probability", "score"})
      row.push_back(fmt::format("{}_{}", name, i));
  }
  row.insert(row.end(), {"novel", "error"});
  if (has_windows) row.insert(row.begin() + 1, kWindowFields.begin(), kWindowFields.end());
  return CsvLine(row);
}

std::string CsvRow(const Answer& answer, int top, bool has_windows) {
  Row row = {CsvText(answer.path)};
  for (const auto& [label, probability, score] : answer.top) {
    row.insert(row.end(), {CsvText(row.size() == 1 ? answer.Label() : label),
                           fmt::to_string(probability), fmt::to_string(score)});
  }
  row.resize(3 + 3 * top);
  if (answer.top.empty()) {
    row.back() = CsvText(answer.error);
  } else {
    row[1 + 3 * top] = fmt::to_string(answer.is_novel);
  }
  if (has_windows) row.insert(row.begin() + 1, kWindowFields.size(), "");
  for (std::size_t i = 0; i < answer.window.size(); ++i)
    row[1 + i] = std::to_string(answer.window[i]);
  return CsvLine(row);
}

Json AnswerJson(const Answer& answer) {
  if (answer.top.empty()) return {{"path", answer.path}, {"error", answer.error}};
  Json line = {{"path", answer.path},
               {"label", answer.Label()},
               {"probability", answer.top[0].probability},
               {"score", answer.top[0].score},
               {"unsure", answer.is_unsure},
               {"novel", answer.is_novel},
               {"novelty", answer.novelty}};
  for (std::size_t i = 0; i < answer.window.size(); ++i) line[kWindowFields[i]] = answer.window[i];
  for (const auto& [label, probability, score] : answer.top)
    line["top"].push_back({{"label", label}, {"probability", probability}, {"score", score}});
  return line;
}

}  // namespace

ExitStatus Predict(const Arguments& arguments, Console& console) {
  const Model model = Model::Load(arguments.model, console.context());
  const std::vector<std::string> names = ListImageNames(arguments.inputs);
  const int top = std::min(arguments.top, static_cast<int>(model.classes().size()));
  std::size_t path_width = 0;
  for (const std::string& name : names) path_width = std::max(path_width, name.size());

  const bool has_windows = arguments.tile > 0;
  if (!arguments.output.empty() && names.size() > 1)
    throw OptionError("a class map shows one image: give one, or leave out -o");
  CheckPicture(arguments, {{Input(names[0])}});

  std::string header = arguments.format == "csv" ? CsvHeader(top, has_windows) : "";
  const auto print = [&](Answer answer, const Outcome& outcome) {
    if (outcome.error) {
      answer.error = console.Skip(outcome.error);
    } else {
      const Prediction prediction = model.ToPrediction(outcome);
      for (const int c : prediction.Top(top))
        answer.top.push_back(
            {model.classes()[c], prediction.probabilities[c], prediction.scores[c]});
      answer.is_unsure = answer.top[0].probability < arguments.min_probability;
      answer.is_novel = prediction.is_novel();
      answer.novelty = prediction.novelty;
    }
    console.Print(std::exchange(header, "") +
                  (arguments.format == "csv"     ? CsvRow(answer, top, has_windows)
                   : arguments.format == "jsonl" ? JsonLine(AnswerJson(answer))
                                                 : TableLine(answer, path_width)));
  };
  if (!has_windows) {
    ForEachSlice(names, console,
                 [&](std::size_t first, std::span<const Input> inputs, const Context& context) {
                   model.StreamScores(inputs, context, [&](const Outcome& outcome) {
                     print({names[first + outcome.item]}, outcome);
                   });
                 });
    return StatusOf(console);
  }
  for (const std::string& path : names) {
    ClassMap map;
    try {
      map = ClassifyWindows(model, path, arguments.tile, console.context());
    } catch (const OptionError&) {
      throw;
    } catch (const Error&) {
      print({path}, {0, {}, std::current_exception()});
      continue;
    }
    for (int i = 0; const auto& [x, y] : map.windows)
      print({path, {x, y, map.window_width, map.window_height}}, map.OutcomeOf(i++));
    if (!arguments.output.empty())
      Draw(map, model, path, arguments.min_probability).Save(arguments.output);
  }
  return StatusOf(console);
}

}  // namespace patchlex::cli
