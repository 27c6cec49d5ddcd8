#include "pipeline/training.h"

#include "classifier/ridge_machines.h"
#include "classifier/streamed_machines.h"
#include "classifier/svm_machines.h"
#include "pipeline/block_choice.h"
#include "pipeline/learning.h"
#include "pipeline/model_parts.h"

namespace patchlex {
namespace {

// The model's blocks, at the weights that a choice starts from.
Encoder EncoderFrom(const Model& model, const Config& config, Surveys surveys,
                    const Context& context) {
  Encoder encoder = model.parts().encoder;
  for (const OptionInfo& option : config.options().list()) {
    if (StageOf(option.name) != "svm" && option.value != model.options().Get(option.name))
      Fail<OptionError>(
          "{} cannot change, as the codebook is another model's: only svm options can",
          option.name);
  }
  if (const float white = WhiteLevel(surveys); white > 0 && config.image.white_level == 0) {
    Fail<DataError>(
        "these images have their white at {:g}, unlike those of the model with the codebook: train "
        "without it",
        white);
  }
  encoder.config = config;
  const std::vector<BlockPlan> plans = PlanBlocks(config, encoder.reads_images);
  if (plans.size() > encoder.blocks.size())
    context.Remark(
        "the estimate may be a little high, if these images helped to choose that model's blocks");
  for (const BlockPlan& plan : plans) {
    for (Block& block : encoder.blocks)
      block.weight = block.name == plan.name ? plan.weight : block.weight;
  }
  return encoder;
}

class Trainer {
 public:
  Trainer(std::span<const Config> configs, const Screened& screened, const TrainingExtras& extras,
          const Context& context)
      : items_(ItemsOf(screened.dataset.inputs, screened.surveys)),
        labelling_(screened.dataset),
        budget_(configs, items_, labelling_.classes, context, extras.codebook),
        detail_(extras.detail) {
    if (extras.codebook != nullptr) budget_.Announce();
  }

  const Context& context() const { return budget_.context(); }

  // Plain pipelines that need no order of their own share one pass over the items.
  bool Shares(const Config& config) const { return !config.is_auto() && !budget_.Streams(config); }

  // Those that differ only in their SVM also share their vectors.
  void EncodeTogether(std::span<const Encoder> encoders) {
    std::vector<Encoder> distinct;
    std::vector<Config> configs;
    double dimension = 0;
    for (const Encoder& encoder : encoders) {
      if (!Shares(encoder.config)) continue;
      configs.push_back(encoder.config);
      if (!shared_.emplace(encoder.config.Key(Stage::kPooling), nullptr).second) continue;
      distinct.push_back(encoder);
      dimension += encoder.vector_size();
    }
    auto stores =
        StoreVectors(distinct, items_, budget_.Place(configs, Size(items_), dimension), context());
    for (int e = 0; e < Size(stores); ++e)
      shared_[distinct[e].config.Key(Stage::kPooling)] = std::move(stores[e]);
  }

  // Under "auto", also weighs the encoder's blocks, and drops those that do not help.
  TrainedClassifier Train(Encoder& encoder) const {
    const Config& config = encoder.config;
    SvmOptions svm = config.svm;
    ClassifierTraining training{labelling_, config.sample.seed};
    const bool samples = config.is_auto() && budget_.ChoosingItems(config) < Size(items_);
    if (samples) svm.c = ChooseBlocksOnSample(items_, training, budget_, encoder);
    if (budget_.Streams(config)) return TrainStreamed(encoder, training);
    if (!config.is_auto()) {
      const VectorStore& vectors = *shared_.at(config.Key(Stage::kPooling));
      return FinishClassifier(svm, SvmMachines(svm, vectors, training, context()), vectors,
                              labelling_, detail_, context());
    }

    const std::unique_ptr<VectorStore> vectors = StoreAlone(encoder, items_, budget_);
    RidgeProblem problem{{}, svm, training};
    std::vector<float> weights = {1};
    if (samples) {
      problem.grams.push_back(vectors->Gram(Size(items_), context()));
    } else {
      problem.grams = BlockGrams(*vectors, Size(encoder.blocks), context());
      weights = StartingWeights(encoder);
    }
    Machines machines = RidgeMachines(std::move(problem), weights,
                                      samples ? 0 : AutoOptionsOf(config).steps, context());
    if (!samples) {
      vectors->Weigh(weights);
      Reweigh(weights, encoder);
    }
    return FinishClassifier(svm, std::move(machines), *vectors, labelling_, detail_, context());
  }

 private:
  TrainedClassifier TrainStreamed(const Encoder& encoder, const ClassifierTraining& given) const {
    const SvmOptions& svm = encoder.config.svm;
    const HoldOut hold_out(svm, given, budget_.HeldOutItems());
    const std::vector<int>& order = hold_out.order;
    const SelectedLabels labels(labelling_, order);
    const ClassifierTraining training{labels.view(), given.seed};
    const std::unique_ptr<VectorStore> vectors =
        StoreAlone(encoder, Select(items_, order), budget_);
    const Loss loss = encoder.config.is_auto() ? Loss::kSquared : Loss::kSquaredHinge;
    TrainedClassifier trained =
        FinishClassifier(svm,
                         StreamedMachines(svm, loss, *vectors, training, hold_out,
                                          budget_.ClassesAtOnce(vectors->cols()), context()),
                         *vectors, training.labelling, detail_, context());
    for (std::vector<Verdict>* verdicts : {&trained.verdicts, &trained.witnessed}) {
      for (Verdict& verdict : *verdicts) verdict.item = order[verdict.item];
    }
    return trained;
  }

  std::vector<Item> items_;
  Labelling labelling_;
  Budget budget_;
  Detail detail_;
  std::map<std::string, std::unique_ptr<VectorStore>> shared_;
};

}  // namespace

Model TrainedPipelines::TakeModel(int index, const Dataset& dataset) {
  TrainedClassifier& trained = classifiers[index];
  return Model(std::make_shared<Model::Parts>(Model::Parts{encoders[index], dataset.classes,
                                                           std::move(trained.classifier),
                                                           trained.summary, dataset.label_type}));
}

TrainedPipelines TrainPipelines(std::span<const Config> configs, const Screened& screened,
                                const Context& context, const TrainingExtras& extras) {
  CheckTrainable(screened.dataset);
  if (screened.surveys.size() != screened.dataset.inputs.size())
    Fail<DataError>("the data set has changed since it was screened");
  Trainer trainer(configs, screened, extras, context);
  TrainedPipelines trained;
  if (extras.codebook != nullptr) {
    trained.encoders.push_back(
        EncoderFrom(*extras.codebook, configs[0], screened.surveys, context));
  } else {
    trained.encoders =
        LearnEncoders(configs, screened.dataset.inputs, screened.surveys, trainer.context());
  }

  // Those that do not share come first, and each has the memory to itself.
  std::vector<int> order = Iota(Size(configs));
  const auto together = std::stable_partition(order.begin(), order.end(),
                                              [&](int i) { return !trainer.Shares(configs[i]); });
  std::map<int, TrainedClassifier> classifiers;
  for (auto i = order.begin(); i != order.end(); ++i) {
    if (i == together) trainer.EncodeTogether(trained.encoders);
    classifiers.emplace(*i, trainer.Train(trained.encoders[*i]));
  }
  for (auto& [index, classifier] : classifiers)
    trained.classifiers.push_back(std::move(classifier));
  return trained;
}

}  // namespace patchlex
