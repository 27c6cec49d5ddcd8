#include "report/page.h"

#include <glib.h>

#include <set>

#include "patchlex/patchlex.h"
#include "pipeline/model_parts.h"
#include "report/thumbnails.h"
#include "report/visual_words.h"

namespace patchlex {
namespace {

constexpr std::string_view kTemplate =
#include "page.html.inc"
    ;
constexpr std::string_view kStyle =
#include "page.css.inc"
    ;
constexpr std::string_view kScript =
#include "page.js.inc"
    ;

constexpr std::size_t kMaxBytes = 9'500'000;
constexpr int kMaxListed = 40;  // Wrong labels, and sets of duplicates.

std::string Base64(std::string_view bytes) {
  const std::unique_ptr<char, decltype(&g_free)> text(
      g_base64_encode(reinterpret_cast<const guchar*>(bytes.data()), bytes.size()), g_free);
  return text.get();
}

// No name can end the element that holds this.
std::string Embedded(const Json& json) {
  std::string text;
  for (const char c : json.dump(-1, ' ', false, Json::error_handler_t::replace))
    c == '<' ? text += "\\u003c" : text += c;
  return text;
}

Json VerdictJson(const Verdict& verdict) {
  return {{"item", verdict.item},
          {"label", verdict.label},
          {"predicted", verdict.predicted},
          {"confidence", verdict.confidence},
          {"own", verdict.own_probability}};
}

// The length of the folder that all the files lie in.
std::size_t SharedFolder(std::span<const Input> inputs) {
  std::string shared = NameOf(inputs[0], 0);
  for (const Input& input : inputs)
    shared.erase(std::ranges::mismatch(shared, NameOf(input, 0)).in1, shared.end());
  return shared.rfind('/') + 1;
}

// Milliseconds by stage, on one thread, for a few of the items.
Json StageTimes(const Findings& findings, const Model& model, const Dataset& dataset) {
  const int count = std::min(Size(findings.verdicts), 8);
  EncodingWorker worker({&model.parts().encoder, 1});
  StageSeconds sums;
  for (int i = -1; i < count && count > 0; ++i) {  // The first only warms the buffers.
    const int item = findings.verdicts[std::max(i, 0) * findings.verdicts.size() / count].item;
    ThrowIf(worker.Encode(Item{&dataset.inputs[item], nullptr, item}));
    for (const auto& [stage, seconds] : worker.Seconds(0)) sums[stage] += i < 0 ? 0 : seconds;
  }
  Json json = Json::object();
  for (const auto& [stage, seconds] : sums)
    json[kStageNames[static_cast<int>(stage)]] = 1000 * seconds / count;
  return json;
}

class PageData {
 public:
  PageData(Json job, const Findings& findings, const Model& model, const Dataset& dataset,
           const Context& context)
      : json_(std::move(job)),
        findings_(findings),
        model_(model),
        dataset_(dataset),
        context_(context) {
    const Estimate& estimate = findings.estimate;
    json_.update({{"version", Version()},
                  {"classes", model.classes()},
                  {"estimate", {estimate.value, estimate.low, estimate.high}},
                  {"basis", findings.basis},
                  {"options", Json::parse(model.options().ToJson())},
                  {"milliseconds", StageTimes(findings, model, dataset)}});
    for (const char* list :
         {"blocks", "curve", "cells", "mistakes", "suspects", "duplicates", "words", "images"})
      json_[list] = Json::array();
    for (const BlockInfo& block : model.blocks())
      json_["blocks"].push_back({block.name, block.weight});
    for (const auto& [items, point] : findings.curve)
      json_["curve"].push_back({items, point.value, point.low, point.high});
    for (const auto& [verdict, heat_map] : findings.mistakes) {
      json_["mistakes"].emplace_back(VerdictJson(verdict))["picture"] = Base64(heat_map);
      wanted_.push_back(verdict.item);
    }
  }

  void AddDoubts(std::span<const std::vector<int>> duplicates) {
    const std::vector<Verdict> suspects = LikelyWrongLabels(findings_.verdicts);
    json_.update({{"suspect_count", suspects.size()}, {"duplicate_count", duplicates.size()}});
    for (const Verdict& verdict : std::span(suspects).first(std::min(Size(suspects), kMaxListed))) {
      json_["suspects"].push_back(VerdictJson(verdict));
      wanted_.push_back(verdict.item);
    }
    const auto agrees = [&](int set) {
      const std::vector<int> labels = Select(dataset_.labels, duplicates[set]);
      return std::ranges::min(labels) == std::ranges::max(labels);
    };
    std::vector<int> order = Iota(Size(duplicates));
    std::ranges::stable_sort(order, {}, agrees);
    order.resize(std::min(Size(order), kMaxListed));
    for (const int set : order) {
      std::vector<int> items = duplicates[set];
      items.resize(std::min(Size(items), 6));
      json_["duplicates"].push_back(
          {{"items", items}, {"count", duplicates[set].size()}, {"agrees", agrees(set)}});
      wanted_.insert(wanted_.end(), items.begin(), items.end());
    }
  }

  // Every cell gets its first image before any gets a second, and mistakes come first.
  void AddCells() {
    constexpr int kMaxCellImages = 2500;
    std::map<std::pair<int, int>, std::vector<Verdict>> cells;
    for (const Verdict& verdict : findings_.verdicts)
      cells[{verdict.label, verdict.predicted}].push_back(verdict);
    std::vector<std::tuple<int, int, int, int>> queue;  // Rank, minus the count, cell and item.
    for (auto& [cell, verdicts] : cells) {
      std::ranges::stable_sort(verdicts, std::greater(), &Verdict::confidence);
      const bool is_right = cell.first == cell.second;
      std::set<int> seen;
      for (const Verdict& verdict : verdicts) {
        if (Size(seen) < (is_right ? 8 : 24) && seen.insert(verdict.item).second)
          queue.emplace_back(Size(seen) * (is_right ? 3 : 1), -Size(verdicts), Size(json_["cells"]),
                             verdict.item);
      }
      json_["cells"].push_back({cell.first, cell.second, verdicts.size()});
    }
    std::ranges::stable_sort(queue, {}, [](const auto& entry) {
      return std::pair(std::get<0>(entry), std::get<1>(entry));
    });
    queue.resize(std::min(Size(queue), kMaxCellImages));
    for (const auto& [rank, count, cell, item] : queue) {
      json_["cells"][cell].push_back(item);
      wanted_.push_back(item);
    }
  }

  void AddWords() {
    const int classes = Size(model_.classes());
    std::vector<Verdict> verdicts = findings_.verdicts;
    std::ranges::stable_sort(verdicts, std::greater(), &Verdict::own_probability);
    std::vector<std::vector<int>> examples(classes);
    for (const Verdict& verdict : verdicts) {
      std::vector<int>& own = examples[verdict.label];
      if (Size(own) < std::clamp(200 / classes, 2, 5) && std::ranges::count(own, verdict.item) == 0)
        own.push_back(verdict.item);
    }
    std::vector<Json> words(std::min(classes, 512), Json::array());
    context_.ForEach("Finding each class's words", Size(words), [&](int label, int /*worker*/) {
      for (const auto& [kind, word, evidence, strip] :
           WordsFor(model_, label, Select(dataset_.inputs, examples[label]), classes > 128 ? 2 : 3))
        words[label].push_back(
            {{"block", kind}, {"word", word}, {"evidence", evidence}, {"picture", Base64(strip)}});
    });
    json_["words"] = words;
  }

  // As many as there is room for, in the order in which they were wanted.
  void AddImages() {
    std::set<int> seen;
    std::erase_if(wanted_, [&](int item) { return !seen.insert(item).second; });
    const std::size_t folder = SharedFolder(dataset_.inputs);
    std::vector<Json> images(wanted_.size());
    context_.ForEach("Making thumbnails", Size(wanted_), [&](int i, int /*worker*/) {
      const int item = wanted_[i];
      images[i] = {
          item, NameOf(dataset_.inputs[item], item).substr(folder),
          dataset_.classes[dataset_.labels[item]],
          Base64(ThumbnailJpeg(model_, dataset_.inputs[item], Size(wanted_) > 1000 ? 88 : 128))};
    });
    std::size_t bytes = kTemplate.size() + kStyle.size() + kScript.size() + Embedded(json_).size();
    for (Json& image : images) {
      if ((bytes += Embedded(image).size() + 1) <= kMaxBytes)
        json_["images"].push_back(std::move(image));
    }
  }

  const Json& json() const { return json_; }

 private:
  Json json_;
  const Findings& findings_;
  const Model& model_;
  const Dataset& dataset_;
  const Context& context_;
  std::vector<int> wanted_;  // The items whose thumbnails the page would show.
};

}  // namespace

std::string WritePage(Json job, const Findings& findings, const Dataset& dataset,
                      std::span<const std::vector<int>> duplicates, const Context& context) {
  PageData data(std::move(job), findings, findings.model.value(), dataset, context);
  data.AddDoubts(duplicates);
  data.AddCells();
  data.AddWords();
  data.AddImages();
  return fmt::format(fmt::runtime(kTemplate), fmt::arg("style", kStyle),
                     fmt::arg("script", kScript), fmt::arg("data", Embedded(data.json())));
}

}  // namespace patchlex
