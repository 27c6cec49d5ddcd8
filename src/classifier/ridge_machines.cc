#include "classifier/ridge_machines.h"

namespace patchlex {
namespace {

// Sets of at most one group per class. Leaving one out keeps the classes' proportions.
std::vector<std::vector<int>> OnePerClass(const Labelling& labelling, std::span<const int> items) {
  std::vector<std::vector<int>> sets;
  std::vector<int> dealt(labelling.classes);
  for (const std::vector<int>& group : labelling.GroupsAmong(items)) {
    const int set = dealt[labelling.labels[items[group[0]]]]++;
    sets.resize(std::max(Size(sets), set + 1));
    for (const int i : group) sets[set].push_back(items[i]);
  }
  return sets;
}

}  // namespace

// Each fold is scored under a setting that the others chose, but by machines that lack only a few
// of its items, and so are nearly as good as the final one.
Machines RidgeMachines(RidgeProblem given, std::vector<float>& weights, int steps,
                       const Context& context) {
  const auto problem = std::make_shared<RidgeProblem>(std::move(given));
  const Labelling& labelling = problem->training.labelling;
  const std::vector<int> everything = Iota(Size(labelling.labels));
  HeldOut held_out{problem->training.Folds(problem->options),
                   {Matrix<float>(Size(everything), labelling.classes)},
                   0,
                   {}};
  held_out.chosen_without.resize(held_out.folds.size());
  std::vector<RidgeSetting> fold_settings;
  const bool has_choice = steps > 0 || problem->options.c == 0;
  std::optional<Ridge> ridge;
  for (const auto& [train, test] : held_out.folds) {
    const Context inner =
        context.Within({"Cross-validating", Size(fold_settings), Size(held_out.folds)});
    if (has_choice) ridge.reset();
    fold_settings.push_back(ChooseSetting(*problem, weights, steps, train, inner));
    if (!ridge) ridge.emplace(*problem, fold_settings.back(), everything, inner);
    const Matrix<float> scores = ridge->HeldOutScores(OnePerClass(labelling, test));
    for (const int item : test) std::ranges::copy(scores[item], held_out.scores[0][item].begin());
  }
  ridge.reset();
  const RidgeSetting setting = ChooseSetting(*problem, weights, steps, everything,
                                             context.Within({"Choosing blocks", 0, 1}));
  weights = setting.weights;

  const auto fit = [=](const Split& split, int fold, const Context& inner) {
    return Ridge(*problem, fold == kNoFold ? setting : fold_settings[fold], split.train,
                 inner.Within({kTrainingStage, 0, 1}))
        .ToFit(split.test);
  };
  return {setting.c, std::move(held_out), fit, problem->training.RandomOrder()};
}

}  // namespace patchlex
