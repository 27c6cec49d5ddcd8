#include "report/findings.h"

#include <set>

#include "classifier/finishing.h"
#include "report/thumbnails.h"

namespace patchlex {

void Findings::AddMistakes(const Model& model, const Dataset& dataset,
                           std::span<const Verdict> more, const Context& context) {
  std::vector<Verdict> all(mistakes.size());
  std::ranges::transform(mistakes, all.begin(), &Mistake::verdict);
  all.insert(all.end(), more.begin(), more.end());
  const std::vector<Verdict> worst = WorstMistakes(all, kWitnessedMistakes);
  std::vector<Mistake> kept(worst.size());
  context.ForEach("Explaining mistakes", Size(worst), [&](int i, int /*worker*/) {
    const Verdict& verdict = worst[i];
    const auto old = std::ranges::find_if(mistakes, [&](const Mistake& mistake) {
      return mistake.verdict.item == verdict.item &&
             mistake.verdict.confidence == verdict.confidence;
    });
    kept[i] =
        old != mistakes.end()
            ? *old
            : Mistake{verdict, HeatJpeg(model, dataset.inputs[verdict.item], verdict.predicted)};
  });
  mistakes = std::move(kept);
}

std::vector<Verdict> LikelyWrongLabels(std::span<const Verdict> verdicts) {
  std::set<int> cleared;
  for (const Verdict& verdict : verdicts) {
    if (verdict.own_probability > 0.1F || verdict.confidence < 0.75F) cleared.insert(verdict.item);
  }
  std::vector<Verdict> suspects(verdicts.begin(), verdicts.end());
  std::erase_if(suspects, [&](const Verdict& verdict) { return cleared.contains(verdict.item); });
  return WorstMistakes(suspects, Size(suspects));
}

}  // namespace patchlex
