#include "cluster/tasks.h"

#include "kernels/vector_ops.h"
#include "linalg/local_store.h"
#include "pipeline/model_parts.h"

namespace patchlex {
namespace {

constexpr std::string_view kGreeting = "patchlex " PATCHLEX_VERSION "\n";

}  // namespace

const Model& Parcel::model() const {
  std::call_once(once_, [&] { model_ = Model::FromBytes(bytes_); });
  return model_.value();
}

std::string RunTask(std::string_view task, std::span<const Parcel* const> inputs) {
  if (!task.starts_with(kGreeting))
    Fail<DataError>("a worker has patchlex " PATCHLEX_VERSION
                    ", unlike the client: install one version everywhere");
  auto own = Deserialized<tasks::Task>(std::string(task.substr(kGreeting.size())));
  return std::visit([&](auto& kind) { return kind.Run(inputs); }, own);
}

namespace tasks {

Cluster::Future Submit(Cluster& cluster, const Task& task,
                       std::span<const Cluster::Future> inputs) {
  return cluster.Submit(std::visit([](const auto& kind) { return kind.kName; }, task),
                        Serialized(task).insert(0, kGreeting), inputs);
}

void Await(Cluster& cluster, const Cluster::Future& future, const Progress& progress,
           const Context& context) {
  do {
    context.Report(progress);
  } while (!cluster.Wait(future));
}

std::string Hold::Run(Inputs /*inputs*/) { return std::move(bytes); }

std::string Read::Run(Inputs /*inputs*/) {
  std::vector<Config> configs;
  for (const std::string& json : options) configs.push_back(Config::FromJson(json));
  const auto [surveys, errors] =
      SurveyItems(batch.Open(), configs, Context(Resources{.cache = cache}));
  std::vector<Result> results(surveys.size());
  for (int i = 0; i < Size(results); ++i)
    results[i] =
        errors[i] ? Result{{}, {}, Fault(errors[i])} : Result{*surveys[i], surveys[i]->content, {}};
  return Serialized(results);
}

std::string Sample::Run(Inputs /*inputs*/) {
  return Serialized(DrawDescriptors(Config::FromJson(options), batch.Open(), plan, Context()));
}

std::string Predict::Run(Inputs inputs) {
  std::vector<Result> results;
  StreamOutcomes(inputs[0]->model(), output, batch.Open(), Context(), [&](const Outcome& outcome) {
    results.push_back(
        {{outcome.values.begin(), outcome.values.end()}, outcome.novelty, Fault(outcome.error)});
  });
  return Serialized(results);
}

std::string Encode::Run(Inputs inputs) {
  const auto stores = StoreVectors({inputs[0]->model().parts().encoder}, batch.Open(), {precision},
                                   Context(Resources{.cache = cache}));
  return std::string(dynamic_cast<const LocalStore&>(*stores[0]).bytes());
}

std::string Multiply::Run(Inputs inputs) {
  std::vector<std::string_view> shards;
  for (const Parcel* input : inputs.first(inputs.size() - (kind == Kind::kScores ? 1 : 0)))
    shards.push_back(input->bytes());
  LocalStore store(shape, shards);
  store.Weigh(weights);
  const Context context;
  switch (kind) {
    case Kind::kGram:
      return Serialized(Matrix<float>(
          store.LowerGram(first_row, rows, first_row > 0 ? first_row : rows, context)));
    case Kind::kScores:
      return Serialized(
          store.Scores(Deserialized<Matrix<float>>(inputs.back()->bytes()), rows, context));
    case Kind::kCombine:
      return Serialized(store.Combine(factor, context));
    default:
      return Serialized(store.Columns(columns, rows, context));
  }
}

std::string Sum::Run(Inputs inputs) {
  auto sum = Deserialized<Matrix<float>>(inputs[0]->bytes());
  for (const Parcel* input : inputs.subspan(1))
    kernels::AddScaled(1, Deserialized<Matrix<float>>(input->bytes()).values(), sum.values());
  return Serialized(sum);
}

}  // namespace tasks
}  // namespace patchlex
