#include "pipeline/model_parts.h"
#include "pipeline/training.h"

namespace patchlex {
namespace {

const Classifier& ClassifierOf(const Model::Parts& parts) {
  if (!parts.classifier) Fail<DataError>("the model only encodes: it was trained without labels");
  return *parts.classifier;
}

// Streams each input's scores under `classifier`, or its vector if that is null.
void StreamOutcomes(const Model::Parts& parts, const Classifier* classifier,
                    std::span<const Input> inputs, const Context& context,
                    const OutcomeHandler& handle) {
  const int slots = std::min(context.slots(), Size(inputs));
  std::vector<std::optional<EncodingWorker>> workers(context.threads());
  Matrix<float> results;
  results.Resize(slots, classifier != nullptr ? Size(parts.classes) : parts.encoder.vector_size());
  std::vector<Outcome> outcomes(slots);
  context.ForEachInOrder(
      classifier != nullptr ? "Classifying" : "Encoding", Size(inputs),
      [&](int item, int slot, int number) {
        std::optional<EncodingWorker>& worker = workers[number];
        if (!worker) worker.emplace(std::span(&parts.encoder, 1));
        Outcome& outcome = outcomes[slot];
        outcome = {item, {}, worker->Encode(inputs[item], nullptr, inputs.size() > 1 ? item : -1)};
        if (outcome.error) return;
        outcome.values = results[slot];
        if (classifier != nullptr) {
          outcome.novelty = classifier->Score(worker->vector(), results[slot]);
        } else {
          std::ranges::copy(worker->vector(), results[slot].begin());
        }
      },
      [&](int /*item*/, int slot) { handle(outcomes[slot]); });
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
  const Dataset& dataset = screened.dataset;
  auto [encoders, classifiers] = TrainPipelines({&config, 1}, screened, context);
  auto& [classifier, c, estimate, folds] = classifiers[0];
  return Model(std::make_shared<Parts>(Parts{std::move(encoders[0]),
                                             dataset.classes,
                                             std::move(classifier),
                                             {Size(dataset.inputs), c, estimate, folds},
                                             dataset.label_type}));
}

Model Model::TrainEncoder(std::span<const Input> inputs, const Options& options,
                          const Context& context) {
  if (inputs.empty()) Fail<DataError>("there are no inputs to learn from");
  const Config config(options);
  Screened items;
  items.dataset.inputs.assign(inputs.begin(), inputs.end());
  std::vector<std::exception_ptr> errors;
  items.surveys = SurveyInputs(inputs, {&config, 1}, errors, context);
  ThrowIfAny(errors);
  return Model(
      std::make_shared<Parts>(Parts{std::move(LearnEncoders({&config, 1}, items, context)[0]),
                                    {},
                                    {},
                                    {.items = Size(inputs), .estimate = {}}}));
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
          ClassifierOf(*parts_).Probabilities(scores),
          outcome.novelty};
}

Matrix<float> Model::Scores(std::span<const Input> inputs, const Context& context) const {
  Matrix<float> scores(Size(inputs), Size(classes()));
  StreamScores(inputs, context, [&](const Outcome& outcome) {
    ThrowIf(outcome.error);
    std::ranges::copy(outcome.values, scores[outcome.item].begin());
  });
  return scores;
}

Matrix<float> Model::Encode(std::span<const Input> inputs, const Context& context) const {
  return std::move(EncodeInputs({&parts_->encoder, 1}, inputs, {}, context)[0]);
}

void Model::StreamScores(std::span<const Input> inputs, const Context& context,
                         const OutcomeHandler& handle) const {
  StreamOutcomes(*parts_, &ClassifierOf(*parts_), inputs, context, handle);
}

void Model::StreamVectors(std::span<const Input> inputs, const Context& context,
                          const OutcomeHandler& handle) const {
  StreamOutcomes(*parts_, nullptr, inputs, context, handle);
}

Score Model::Test(const Dataset& dataset, const Context& context,
                  const OutcomeHandler& on_error) const {
  ClassifierOf(*parts_);
  std::vector<int> own_label;
  for (const std::string& name : dataset.classes) {
    own_label.push_back(static_cast<int>(std::ranges::find(classes(), name) - classes().begin()));
    if (own_label.back() == Size(classes())) Fail<DataError>("the model has no class '{}'", name);
  }
  Score score{classes(), Matrix<int>(Size(classes()), Size(classes()))};
  StreamScores(dataset.inputs, context, [&](const Outcome& outcome) {
    if (outcome.error) return on_error ? on_error(outcome) : ThrowIf(outcome.error);
    ++score.confusion(own_label.at(dataset.labels.at(outcome.item)), BestClass(outcome.values));
  });
  return score;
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
