// Models to bytes and back, as docs/model-format.md specifies.

#include <nlohmann/json.hpp>

#include "core/files.h"
#include "patchlex/output_file.h"
#include "pipeline/budget.h"
#include "pipeline/json_count.h"
#include "pipeline/model_parts.h"
#include "pipeline/safetensors.h"

namespace patchlex {
namespace {

using Json = nlohmann::json;

constexpr const char* kFormat = "patchlex";

// Blocks with the same options up to the coder share the tensors of the first of them.
int FirstWithSameCodes(std::span<const Block> blocks, const Config& config) {
  const auto key = [](const Block& block) { return block.config.Key(Stage::kCoder); };
  return static_cast<int>(std::ranges::find(blocks, config.Key(Stage::kCoder), key) -
                          blocks.begin());
}

std::vector<Block> ReadBlocks(const Json& list, Tensors& tensors) {
  constexpr int kMaxBlocks = 256;
  if (list.empty() || list.size() > kMaxBlocks) Fail<DataError>("it has {} blocks", list.size());
  std::vector<Block> blocks;
  for (const Json& entry : list) {
    const int dimension = CountOf(entry.at("dimension"));
    const double weight = entry.at("weight");
    if (dimension < 1 || dimension > Pyramid::kMaxSize || weight <= 0 || weight > 1)
      Fail<DataError>("a block has the dimension {} and the weight {}", dimension, weight);
    const BlockPlan plan{entry.at("name"), Config::FromJson(entry.at("options").get<std::string>()),
                         static_cast<float>(weight)};
    if (const int first = FirstWithSameCodes(blocks, plan.config); first < Size(blocks)) {
      blocks.push_back({plan, blocks[first].transform, blocks[first].learnt});
      continue;
    }
    blocks.push_back(BlockFrom(plan, dimension, fmt::format("block{}.", blocks.size()), tensors));
  }
  return blocks;
}

Model::Parts ReadParts(std::string_view bytes) {
  Metadata metadata = ReadMetadata(bytes);
  if (metadata["format"] != kFormat) Fail<DataError>("it is another kind of file");
  if (metadata["format_version"] != std::to_string(Model::kFormatVersion)) {
    Fail<DataError>(
        "it has format version {}, and this patchlex reads version {}: upgrade patchlex",
        metadata["format_version"], Model::kFormatVersion);
  }
  Tensors tensors = ReadTensors(bytes);
  const Config config = Config::FromJson(metadata["options"]);
  const Json training = Json::parse(metadata["training"]);
  Model::Parts parts{.encoder = {config, metadata["input"] == "images",
                                 ReadBlocks(Json::parse(metadata["blocks"]), tensors)},
                     .classes = Json::parse(metadata["classes"]),
                     .classifier = {},
                     .summary = {CountOf(training.at("items")),
                                 training.at("c"),
                                 {},
                                 CountOf(training.at("folds"))},
                     .label_type = metadata["label_type"]};
  if (const Json& estimate = training.at("estimate"); !estimate.is_null())
    parts.summary.estimate = {estimate.at(0), estimate.at(1), estimate.at(2)};
  for (const Json& point : training.at("curve"))
    parts.summary.curve.push_back({CountOf(point.at(0)), {point.at(1), point.at(2), point.at(3)}});
  const int vector_size = parts.encoder.vector_size();
  if (!parts.classes.empty()) {
    parts.classifier.emplace(config.svm, Size(parts.classes), vector_size,
                             TakePrefixed("svm.", tensors));
  }
  return parts;
}

std::shared_ptr<const Model::Parts> ReadModel(std::string_view bytes, std::string_view name) {
  try {
    return std::make_shared<Model::Parts>(ReadParts(bytes));
  } catch (const Error& error) {
    Fail<FileError>("{}: cannot read the model: {}", name, error.what());
  } catch (const Json::exception&) {
    Fail<FileError>("{}: cannot read the model: its metadata is damaged", name);
  }
}

}  // namespace

std::string Model::ToBytes() const {
  const auto& [encoder, classes, classifier, summary, label_type] = *parts_;
  TensorViews tensors;
  Json blocks;
  for (const Block& block : encoder.blocks) {
    block.AddTensors(fmt::format("block{}.", FirstWithSameCodes(encoder.blocks, block.config)),
                     tensors);
    blocks.push_back({{"name", block.name},
                      {"weight", block.weight},
                      {"dimension", block.transform->input_dimension()},
                      {"options", block.config.options().ToJson()}});
  }
  if (classifier) AddPrefixed("svm.", classifier->tensors(), tensors);

  Json training = {{"items", summary.items},
                   {"c", summary.c},
                   {"estimate", {}},
                   {"folds", summary.folds},
                   {"curve", Json::array()}};
  for (const auto& [items, point] : summary.curve)
    training["curve"].push_back({items, point.value, point.low, point.high});
  if (const auto& estimate = summary.estimate)
    training["estimate"] = {estimate->value, estimate->low, estimate->high};
  const Metadata metadata = {{"format", kFormat},
                             {"format_version", std::to_string(kFormatVersion)},
                             {"options", options().ToJson()},
                             {"blocks", blocks.dump()},
                             {"classes", Json(classes).dump()},
                             {"label_type", label_type},
                             {"input", encoder.reads_images ? "images" : "descriptors"},
                             {"training", training.dump()}};
  return WriteSafetensors(metadata, tensors);
}

Model Model::FromBytes(std::string_view bytes) { return Model(ReadModel(bytes, "the bytes")); }

void Model::Save(const std::filesystem::path& path) const {
  OutputFile file(path);
  file.Write(ToBytes());
  file.Commit();
}

Model Model::Load(const std::filesystem::path& path, const Context& context) {
  CheckIsFile(path);
  CheckRoomToOpen(path, context);
  return Model(ReadModel(ReadFile(path), path.string()));
}

}  // namespace patchlex
