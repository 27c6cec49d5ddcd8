#include "dataset/splits.h"
#include "pipeline/model_parts.h"
#include "pipeline/training.h"

namespace patchlex {
namespace {

Encoder LearnEncoder(std::span<const Input> inputs, const Options& options,
                     const Context& context) {
  const Config config(options);
  return std::move(LearnEncoders({&config, 1}, inputs, context)[0]);
}

const Classifier& ClassifierOf(const Model::Parts& parts) {
  if (!parts.classifier) Fail<DataError>("the model only encodes: it was trained without labels");
  return *parts.classifier;
}

// Streams each input's scores under `classifier`, or its vector if that is null.
void StreamOutcomes(const Model::Parts& parts, const Classifier* classifier,
                    std::span<const Input> inputs, const Context& context,
                    const OutcomeHandler& handle) {
  const int vector_size = parts.encoder.vector_size();
  const int slots = std::min(context.slots(), Size(inputs));
  std::vector<EncodingWorker> workers(context.threads());
  Matrix<float> vectors;
  Matrix<float> results;
  vectors.Resize(classifier != nullptr ? context.threads() : 0, vector_size);
  results.Resize(slots, classifier != nullptr ? Size(parts.classes) : vector_size);
  std::vector<std::exception_ptr> errors(slots);
  context.ForEachInOrder(
      classifier != nullptr ? "Classifying" : "Encoding", Size(inputs),
      [&](int item, int slot, int worker) {
        const std::span<float> vector = classifier != nullptr ? vectors[worker] : results[slot];
        errors[slot] = workers[worker].Encode(parts.encoder, inputs[item],
                                              inputs.size() > 1 ? item : -1, vector);
        if (classifier != nullptr && !errors[slot]) classifier->Score(vector, results[slot]);
      },
      [&](int item, int slot) {
        handle({item, errors[slot] ? std::span<float>() : results[slot], errors[slot]});
      });
}

}  // namespace

std::vector<int> Prediction::Top(int count) const {
  std::vector<int> order = Iota(Size(scores));
  std::ranges::stable_sort(order, std::greater(), [&](int c) { return scores[c]; });
  order.resize(std::clamp(count, 0, Size(order)));
  return order;
}

Model Model::Train(const Dataset& dataset, const Options& options, const Context& context) {
  CheckTrainable(dataset);
  Encoder encoder = LearnEncoder(dataset.inputs, options, context);
  const Matrix<float> vectors = std::move(EncodeInputs({&encoder, 1}, dataset.inputs, context)[0]);
  auto [classifier, c, estimate, folds] = TrainClassifier(
      encoder.config.svm,
      {vectors, dataset.labels, Size(dataset.classes), encoder.config.sample.seed, true}, context);
  return Model(std::make_shared<Parts>(Parts{std::move(encoder),
                                             dataset.classes,
                                             std::move(classifier),
                                             {vectors.rows(), c, estimate, folds},
                                             dataset.label_type}));
}

Model Model::TrainEncoder(std::span<const Input> inputs, const Options& options,
                          const Context& context) {
  return Model(std::make_shared<Parts>(Parts{
      LearnEncoder(inputs, options, context), {}, {}, {.items = Size(inputs), .estimate = {}}}));
}

Prediction Model::Predict(const Input& input) const {
  return ToPrediction(Scores({&input, 1}, Context(1))[0]);
}

Prediction Model::ToPrediction(std::span<const float> scores) const {
  return {classes().at(BestClass(scores)), {scores.begin(), scores.end()}};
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
  return std::move(EncodeInputs({&parts_->encoder, 1}, inputs, context)[0]);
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

const std::vector<std::string>& Model::classes() const { return parts_->classes; }
const std::string& Model::label_type() const { return parts_->label_type; }
const Options& Model::options() const { return parts_->encoder.config.options(); }
const TrainingSummary& Model::summary() const { return parts_->summary; }
int Model::vector_size() const { return parts_->encoder.vector_size(); }

}  // namespace patchlex
