#include "pipeline/budget.h"
#include "pipeline/learning.h"
#include "pipeline/model_parts.h"
#include "pipeline/training.h"

namespace patchlex {
namespace {

Matrix<float> Collect(const Model& model, Output output, int width, std::span<const Input> inputs,
                      const Context& context) {
  Matrix<float> rows;
  rows.Resize(Size(inputs), width);
  StreamOutcomes(model, output, ItemsOf(inputs), context, [&](const Outcome& outcome) {
    ThrowIf(outcome.error);
    std::ranges::copy(outcome.values, rows[outcome.item].begin());
  });
  return rows;
}

}  // namespace

std::vector<int> Prediction::Top(int count) const {
  std::vector<int> order = Iota(Size(scores));
  std::ranges::stable_sort(order, std::greater(), [&](int c) { return scores[c]; });
  order.resize(std::clamp(count, 0, Size(order)));
  return order;
}

Model Model::Train(const Dataset& dataset, const Options& options, const Context& context) {
  return Train(Screen(dataset, {&options, 1}, {}, context), options, context);
}

Model Model::Train(const Screened& screened, const Options& options, const Context& context) {
  const Config config(options);
  return TrainPipelines({&config, 1}, screened, context).TakeModel(0, screened.dataset);
}

Model Model::Retrain(const Screened& screened, const Options& options,
                     const Context& context) const {
  const Config config(options);
  return TrainPipelines({&config, 1}, screened, context, {.codebook = this})
      .TakeModel(0, screened.dataset);
}

Model Model::TrainEncoder(std::span<const Input> inputs, const Options& options,
                          const Context& context) {
  if (inputs.empty()) Fail<DataError>("there are no inputs to learn from");
  const Config config(options);
  const auto [surveys, errors] = SurveyItems(ItemsOf(inputs), {&config, 1}, context);
  ThrowIfAny(errors);
  const Budget budget({&config, 1}, ItemsOf(inputs, surveys), 0, context);
  return EncodingModel(LearnEncoders({&config, 1}, inputs, surveys, budget.context())[0],
                       Size(inputs));
}

Prediction Model::Predict(const Input& input) const { return Predict({&input, 1}, Context(1))[0]; }

std::vector<Prediction> Model::Predict(std::span<const Input> inputs,
                                       const Context& context) const {
  std::vector<Prediction> predictions;
  StreamScores(inputs, context,
               [&](const Outcome& outcome) { predictions.push_back(ToPrediction(outcome)); });
  return predictions;
}

Prediction Model::ToPrediction(const Outcome& outcome) const {
  ThrowIf(outcome.error);
  const std::span<const float> scores = outcome.values;
  return {classes().at(BestClass(scores)),
          {scores.begin(), scores.end()},
          parts_->ClassifierOrFail().Probabilities(scores),
          outcome.novelty};
}

Matrix<float> Model::Scores(std::span<const Input> inputs, const Context& context) const {
  return Collect(*this, Output::kScores, Size(classes()), inputs, context);
}

Matrix<float> Model::Encode(std::span<const Input> inputs, const Context& context) const {
  return Collect(*this, Output::kVectors, vector_size(), inputs, context);
}

void Model::StreamScores(std::span<const Input> inputs, const Context& context,
                         const OutcomeHandler& handle) const {
  StreamOutcomes(*this, Output::kScores, ItemsOf(inputs), context, handle);
}

void Model::StreamVectors(std::span<const Input> inputs, const Context& context,
                          const OutcomeHandler& handle) const {
  StreamOutcomes(*this, Output::kVectors, ItemsOf(inputs), context, handle);
}

Score Model::Test(const Dataset& dataset, const Context& context,
                  const OutcomeHandler& on_error) const {
  return ScoreOf(TestItems(*this, dataset, context, on_error), classes(), dataset.groups);
}

std::vector<Verdict> TestItems(const Model& model, const Dataset& dataset, const Context& context,
                               const OutcomeHandler& on_error) {
  const Classifier& classifier = model.parts().ClassifierOrFail();
  if (!dataset.groups.empty() && dataset.groups.size() != dataset.inputs.size())
    Fail<DataError>("there are {} inputs but {} groups", dataset.inputs.size(),
                    dataset.groups.size());
  std::vector<int> own_label;
  for (const std::string& name : dataset.classes) own_label.push_back(model.IndexOf(name));
  std::vector<Verdict> verdicts;
  model.StreamScores(dataset.inputs, context, [&](const Outcome& outcome) {
    if (outcome.error) return on_error ? on_error(outcome) : ThrowIf(outcome.error);
    verdicts.emplace_back(outcome.item, own_label.at(dataset.labels.at(outcome.item)),
                          classifier.Probabilities(outcome.values), BestClass(outcome.values));
  });
  return verdicts;
}

int Model::IndexOf(std::string_view label) const {
  const auto found = std::ranges::find(classes(), label);
  if (found == classes().end()) Fail<DataError>("the model has no class '{}'", label);
  return static_cast<int>(found - classes().begin());
}

std::vector<BlockInfo> Model::blocks() const {
  std::vector<BlockInfo> infos;
  for (const Block& block : parts_->encoder.blocks)
    infos.push_back(
        {block.name, AsWritten(block.weight), block.pyramid.size(), block.config.options()});
  return infos;
}

const std::vector<std::string>& Model::classes() const { return parts_->classes; }
const std::string& Model::label_type() const { return parts_->label_type; }
const Options& Model::options() const { return parts_->encoder.config.options(); }
const TrainingSummary& Model::summary() const { return parts_->summary; }
int Model::vector_size() const { return parts_->encoder.vector_size(); }

}  // namespace patchlex
