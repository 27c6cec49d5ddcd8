#include "pipeline/encoding.h"

#include "pipeline/budget.h"
#include "pipeline/model_parts.h"
#include "pipeline/workers.h"

namespace patchlex {

void StreamOutcomes(const Model& model, Output output, Items items, const Context& outer,
                    const OutcomeHandler& handle) {
  const Classifier* classifier =
      output == Output::kScores ? &model.parts().ClassifierOrFail() : nullptr;
  if (outer.workers() != nullptr)
    return outer.workers()->StreamOutcomes(model, output, items, outer, handle);
  const int width = classifier != nullptr ? Size(model.classes()) : model.vector_size();
  const StreamPlan plan = PlanStream(model, Size(items), width, outer);
  const Context context = outer.WithThreads(plan.threads);
  WorkerPool workers({&model.parts().encoder, 1}, context.threads());
  Matrix<float> results;
  results.Resize(plan.slots, width);
  std::vector<Outcome> outcomes(plan.slots);
  context.ForEachInOrder(
      classifier != nullptr ? "Classifying" : "Encoding", Size(items), plan.slots,
      [&](int i, int slot, int number) {
        EncodingWorker& worker = workers[number];
        Outcome& outcome = outcomes[slot];
        outcome = {i, {}, worker.Encode(items[i])};
        if (outcome.error) return;
        outcome.values = results[slot];
        if (classifier != nullptr) {
          outcome.novelty = classifier->Score(worker.vector(), results[slot]);
        } else {
          std::ranges::copy(worker.vector(), results[slot].begin());
        }
      },
      [&](int /*item*/, int slot) { handle(outcomes[slot]); });
}

}  // namespace patchlex
