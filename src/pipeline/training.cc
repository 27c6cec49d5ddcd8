#include "pipeline/training.h"

#include "pipeline/block_choice.h"

namespace patchlex {

TrainedPipelines TrainPipelines(std::span<const Config> configs, const Screened& items,
                                const Context& context) {
  CheckTrainable(items.dataset);
  if (items.surveys.size() != items.dataset.inputs.size())
    Fail<DataError>("the data set has changed since it was screened");
  for (const Config& config : configs) CheckImageCount(config, Size(items.surveys));
  TrainedPipelines trained{LearnEncoders(configs, items, context), {}};

  // Candidates that differ only in their SVM share their vectors.
  std::vector<Encoder> distinct;
  std::map<std::string, int> index_of;
  for (const Encoder& encoder : trained.encoders) {
    if (!encoder.config.is_auto() &&
        index_of.emplace(encoder.config.Key(Stage::kPooling), Size(distinct)).second) {
      distinct.push_back(encoder);
    }
  }
  std::vector<Matrix<float>> vectors;
  if (!distinct.empty())
    vectors = EncodeInputs(distinct, items.dataset.inputs, items.surveys, context);

  for (Encoder& encoder : trained.encoders) {
    const Config& config = encoder.config;
    const ClassifierTraining training{Labelling(items.dataset), config.sample.seed};
    Machines machines = config.is_auto()
                            ? ChooseBlocks(items, training, context, encoder)
                            : TrainSvms(config.svm, vectors[index_of[config.Key(Stage::kPooling)]],
                                        training, context);
    trained.classifiers.push_back(FinishClassifier(config.svm, std::move(machines),
                                                   encoder.vector_size(), training.labelling));
  }
  return trained;
}

}  // namespace patchlex
