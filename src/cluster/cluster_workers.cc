// The pipeline's stages, cut into tasks.

#include <deque>

#include "cluster/remote_store.h"
#include "pipeline/model_parts.h"
#include "pipeline/workers.h"

namespace patchlex {
namespace {

Items Slice(Items items, int first, int size) {
  return items.subspan(first, std::min(size, Size(items) - first));
}

std::string CacheOf(const Context& context) {
  return context.cache().empty() ? "" : std::filesystem::absolute(context.cache());
}

class ClusterWorkers final : public Workers {
 public:
  explicit ClusterWorkers(std::shared_ptr<Cluster> cluster) : cluster_(std::move(cluster)) {}

  Surveyed SurveyItems(Items items, std::span<const Config> configs,
                       const Context& context) const override {
    std::vector<std::string> options;
    for (const Config& config : configs) options.push_back(config.options().ToJson());
    Surveyed surveyed;
    Map<std::vector<tasks::Read::Result>>(
        "Reading", items, sizeof(Glance), context,
        [&](Batch batch, int /*first*/) {
          return Submit(*cluster_, tasks::Read{std::move(batch), options, CacheOf(context)});
        },
        [&](const auto& results, int /*first*/) {
          for (const auto& [glance, content, fault] : results) {
            surveyed.surveys.push_back(std::make_shared<Survey>(Survey{glance, content, {}, {}}));
            surveyed.errors.push_back(fault.ToError());
          }
        });
    return surveyed;
  }

  Descriptors DrawDescriptors(const Config& config, Items items, const DrawPlan& plan,
                              const Context& context) const override {
    const std::string options = config.options().ToJson();
    Descriptors sample;
    int rows = 0;
    const auto resize = [&](int count) {
      sample.values.Resize(count, plan.dimension);
      sample.positions.Resize(count, 2);
    };
    resize(plan.share * Size(items));
    Map<Descriptors>(
        "Sampling descriptors", items, 4.0 * plan.share * plan.dimension, context,
        [&](Batch batch, int first) {
          return Submit(*cluster_, tasks::Sample{std::move(batch),
                                                 options,
                                                 {plan.share, plan.dimension, plan.first + first}});
        },
        [&](const Descriptors& part, int /*first*/) {
          Copy(part.values, sample.values.view().Rows(rows, part.values.rows()));
          Copy(part.positions, sample.positions.view().Rows(rows, part.values.rows()));
          rows += part.values.rows();
        });
    resize(rows);
    return sample;
  }

  std::unique_ptr<VectorStore> StoreVectors(const Encoder& encoder, Items items,
                                            Precision precision,
                                            const Context& context) const override {
    const Cluster::Future model =
        Submit(*cluster_, tasks::Hold{EncodingModel(encoder, 0).ToBytes()});
    const StoreShape shape = ShapeOf(encoder, Size(items), precision);
    std::vector<Cluster::Future> shards;
    for (int first = 0; first < shape.rows; first += shape.shard_rows()) {
      shards.push_back(Submit(*cluster_,
                              tasks::Encode{Batch(Slice(items, first, shape.shard_rows())),
                                            precision, CacheOf(context)},
                              {&model, 1}));
    }
    for (int done = 0; done < Size(shards); ++done)
      tasks::Await(*cluster_, shards[done], {"Encoding", done, Size(shards)}, context);
    return std::make_unique<RemoteStore>(*cluster_, shape, std::move(shards));
  }

  void StreamOutcomes(const Model& model, Output output, Items items, const Context& context,
                      const OutcomeHandler& handle) const override {
    const Cluster::Future held = Submit(*cluster_, tasks::Hold{model.ToBytes()});
    const bool has_scores = output == Output::kScores;
    Map<std::vector<tasks::Predict::Result>>(
        has_scores ? "Classifying" : "Encoding", items,
        4.0 * (has_scores ? Size(model.classes()) : model.vector_size()), context,
        [&](Batch batch, int /*first*/) {
          return Submit(*cluster_, tasks::Predict{std::move(batch), output}, {&held, 1});
        },
        [&](const auto& results, int item) {
          for (const auto& [values, novelty, fault] : results)
            handle({item++, values, fault.ToError(), novelty});
        });
  }

 private:
  // Submits batches some way ahead, and takes their results in order.
  template <typename Result>
  void Map(std::string_view stage, Items items, double bytes_per_item, const Context& context,
           const auto& submit, const auto& take) const {
    constexpr int kAhead = 1024;
    constexpr double kMostBytes = 16 << 20;  // Of a result.
    const int batches =
        RoundUp(static_cast<int>(std::sqrt(items.size())) + 1, 4);  // They share out evenly.
    const int size = std::max(
        std::min(DivideUp(Size(items), batches), static_cast<int>(kMostBytes / bytes_per_item)), 1);
    std::deque<Cluster::Future> futures;
    for (int submitted = 0, taken = 0; taken < Size(items); taken += size) {
      for (; submitted < Size(items) && Size(futures) < kAhead; submitted += size)
        futures.push_back(submit(Batch(Slice(items, submitted, size)), submitted));
      take(tasks::Fetch<Result>(*cluster_, futures.front(), {stage, taken, Size(items)}, context),
           taken);
      futures.pop_front();
    }
  }

  std::shared_ptr<Cluster> cluster_;
};

}  // namespace

std::shared_ptr<const Workers> WorkersOf(std::shared_ptr<Cluster> cluster) {
  return std::make_shared<ClusterWorkers>(std::move(cluster));
}

}  // namespace patchlex
