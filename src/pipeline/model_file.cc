// Models to bytes and back, as docs/model-format.md specifies.

#include <nlohmann/json.hpp>

#include "core/files.h"
#include "patchlex/output_file.h"
#include "pipeline/model_parts.h"
#include "pipeline/presets.h"
#include "pipeline/safetensors.h"

namespace patchlex {
namespace {

using Json = nlohmann::json;

constexpr const char* kFormat = "patchlex";

Tensors TakeStage(Tensors& tensors, const std::string& prefix) {
  Tensors own;
  for (auto& [name, tensor] : tensors) {
    if (name.starts_with(prefix)) own[name.substr(prefix.size())] = std::move(tensor);
  }
  return own;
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
  const Config config(Options(kBasePreset).SetJson(metadata["options"]));
  const Json input = Json::parse(metadata["input"]);
  const Json training = Json::parse(metadata["training"]);
  const int dimension = input.at("dimension");
  if (dimension < 1 || dimension > Pyramid::kMaxSize)
    Fail<DataError>("its descriptors' dimension is {}", dimension);
  GetTensor(tensors, "codebook.words", config.codebook.words, kAnySize);

  Model::Parts parts{
      .encoder = {config, input.at("kind") == "images",
                  std::make_shared<DescriptorTransform>(config.descriptor, dimension,
                                                        TakeStage(tensors, "descriptor.")),
                  std::make_shared<LearntCoder>(config, TakeStage(tensors, "codebook."))},
      .classes = Json::parse(metadata["classes"]),
      .classifier = {},
      .summary = {training.at("items"), training.at("c"), {}, training.at("folds")},
      .label_type = metadata["label_type"]};
  if (const Json& estimate = training.at("estimate"); !estimate.is_null())
    parts.summary.estimate = estimate.get<double>();
  if (!parts.classes.empty()) {
    parts.classifier.emplace(config.svm, Size(parts.classes), parts.encoder.vector_size(),
                             TakeStage(tensors, "svm."));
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
  const Json input = {{"kind", encoder.reads_images ? "images" : "descriptors"},
                      {"dimension", encoder.transform->input_dimension()}};
  const Json training = {{"items", summary.items},
                         {"c", summary.c},
                         {"estimate", summary.estimate ? Json(*summary.estimate) : Json()},
                         {"folds", summary.folds}};
  const Metadata metadata = {{"format", kFormat},
                             {"format_version", std::to_string(kFormatVersion)},
                             {"options", options().ToJson()},
                             {"classes", Json(classes).dump()},
                             {"label_type", label_type},
                             {"input", input.dump()},
                             {"training", training.dump()}};

  std::map<std::string, FloatView> tensors;
  const auto add_stage = [&](const std::string& prefix, const Tensors& own) {
    for (const auto& [name, tensor] : own) tensors[prefix + name] = tensor;
  };
  add_stage("descriptor.", encoder.transform->tensors());
  add_stage("codebook.", encoder.learnt->tensors());
  if (classifier) add_stage("svm.", classifier->tensors());
  return WriteSafetensors(metadata, tensors);
}

Model Model::FromBytes(std::string_view bytes) { return Model(ReadModel(bytes, "the bytes")); }

void Model::Save(const std::filesystem::path& path) const {
  OutputFile file(path);
  file.Write(ToBytes());
  file.Commit();
}

Model Model::Load(const std::filesystem::path& path) {
  return Model(ReadModel(ReadFile(path), path.string()));
}

}  // namespace patchlex
