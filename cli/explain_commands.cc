// The commands that show what a model sees in an image.

#include <fmt/format.h>

#include "commands.h"
#include "tables.h"

namespace patchlex::cli {
namespace {

std::string ExplanationJson(const Explanation& explanation, const std::string& path) {
  Json json = {{"path", path},
               {"label", explanation.label},
               {"predicted", explanation.prediction.label},
               {"probability", explanation.probability},
               {"score", explanation.score},
               {"bias", explanation.bias}};
  Json& patches = json["patches"];
  for (const auto& [x, y, size, value, kind, word] : explanation.patches) {
    patches.push_back({{"x", x},
                       {"y", y},
                       {"size", size},
                       {"contribution", value},
                       {"block", explanation.kinds[kind]},
                       {"word", word}});
  }
  return JsonLine(json);
}

std::string ExplanationTable(const Explanation& explanation) {
  std::vector<double> sums(explanation.kinds.size());
  std::vector<int> counts(sums.size());
  for (const Evidence& patch : explanation.patches) {
    sums[patch.kind] += patch.value;
    ++counts[patch.kind];
  }
  const auto signed_text = [](double value) { return fmt::format("{:+.4f}", value); };
  std::vector<Row> rows = {{"Block", "Patches", "Evidence"}};
  for (std::size_t k = 0; k < sums.size(); ++k)
    rows.push_back({explanation.kinds[k], std::to_string(counts[k]), signed_text(sums[k])});
  rows.push_back({"Bias", "", signed_text(explanation.bias)});
  rows.push_back({"Score", "", signed_text(explanation.score)});
  return fmt::format("Predicted: {}\nExplained: {} ({:.0f}%)\n\n{}",
                     Printable(explanation.prediction.label), Printable(explanation.label),
                     100 * explanation.probability, Table(rows, "<>>"));
}

Json PanelJson(const LowRankFigure::Panel& panel) {
  Json json = {{"rank", panel.rank}, {"values", Json::array()}};
  for (int i = 0; i < panel.values.rows(); ++i)
    json["values"].push_back(std::vector(panel.values[i].begin(), panel.values[i].end()));
  return json;
}

}  // namespace

ExitStatus Explain(const Arguments& arguments, Console& console) {
  const Input image = arguments.inputs[0];
  CheckPicture(arguments, {&image, 1});
  const Model model = Model::Load(arguments.model, console.context());
  const Explanation explanation = patchlex::Explain(model, image, arguments.label);
  if (!arguments.output.empty()) Draw(explanation, model, image).Save(arguments.output);
  console.Print(arguments.format == "json"
                    ? ExplanationJson(explanation, PathOf(image))
                    : ExplanationTable(explanation) + Saved(arguments.output));
  return kDone;
}

ExitStatus InspectImages(const Arguments& arguments, Console& console) {
  const std::vector<Input> images = ListImages(arguments.inputs);
  CheckPicture(arguments, images);
  const LowRankFigure figure = MakeLowRankFigure(Model::Load(arguments.model, console.context()),
                                                 images, arguments.region, console.context());
  if (!arguments.output.empty()) figure.drawing.Save(arguments.output);
  const Json json = {{"image_ranks", figure.image_ranks},
                     {"region_ranks", figure.region_ranks},
                     {"region_sizes", figure.region_sizes},
                     {"region", figure.region},
                     {"descriptors", PanelJson(figure.descriptors)},
                     {"sparse", PanelJson(figure.sparse)},
                     {"lrsc", PanelJson(figure.lrsc)}};
  const auto row = [](const char* name, const LowRankFigure::Panel& panel) {
    return Row{name, std::to_string(panel.rank), std::to_string(panel.columns_used)};
  };
  const std::vector<Row> rows = {{fmt::format("Region {}", figure.region), "Rank", "Entries used"},
                                 row("Descriptors", figure.descriptors),
                                 row("sparse codes", figure.sparse),
                                 row("lrsc codes", figure.lrsc)};
  console.Print(arguments.format == "json" ? JsonLine(json)
                                           : Table(rows, "<>>") + Saved(arguments.output));
  return kDone;
}

}  // namespace patchlex::cli
