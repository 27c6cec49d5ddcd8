#include "classifier/streamed_machines.h"

namespace patchlex {
namespace {

// Parts of the tested items, so that each can be scored under what the others favour.
std::vector<Split> PartsOf(const HoldOut& hold_out, const Labelling& labelling, int count) {
  const auto groups = labelling.GroupsAmong(Iota(hold_out.tested));
  std::vector<int> train(hold_out.trained);
  std::iota(train.begin(), train.end(), hold_out.tested);
  std::vector<Split> parts(std::min(count, Size(groups)), {train, {}});
  for (int g = 0; g < Size(groups); ++g)
    std::ranges::copy(groups[g], std::back_inserter(parts[g % parts.size()].test));
  return parts;
}

// A row per item, from a row per class.
Matrix<float> ScoresOf(FloatView by_class, std::span<const int> items) {
  Matrix<float> scores(Size(items), by_class.rows());
  for (int c = 0; c < by_class.rows(); ++c) {
    for (int i = 0; i < Size(items); ++i) scores(i, c) = by_class(c, items[i]);
  }
  return scores;
}

}  // namespace

HoldOut::HoldOut(const SvmOptions& options, const ClassifierTraining& training, int most) {
  const Labelling& labelling = training.labelling;
  std::vector<int> pool;
  for (Split& fold : training.Folds(options)) {
    if (fold.test.size() > pool.size()) pool = std::move(fold.test);
  }
  Random(training.seed, Stream::kSubset, 4).Shuffle(pool);
  std::vector<int> ranks(labelling.labels.size());
  std::vector<int> seen(labelling.classes);
  for (const int item : pool) ranks[item] = options.balanced ? seen[labelling.labels[item]]++ : 0;
  std::ranges::stable_sort(pool, {},
                           [&](int item) { return ranks[item]; });  // Rare classes get in.
  pool.resize(tested = std::min(most, Size(pool)));

  enum Role { kTested, kTrained, kSetAside };
  std::vector<int> roles(ranks.size(), kTrained);
  for (const int item : pool) roles[item] = kTested;
  for (const std::vector<int>& group : labelling.GroupsAmong(Iota(Size(roles)))) {
    if (std::ranges::min(Select(roles, group)) != kTested) continue;
    for (const int item : group) roles[item] = roles[item] == kTested ? kTested : kSetAside;
  }
  trained = static_cast<int>(std::ranges::count(roles, kTrained));
  order = training.RandomOrder();
  std::ranges::stable_sort(order, {}, [&](int item) { return roles[item]; });
}

Machines StreamedMachines(const SvmOptions& options, Loss loss, const VectorStore& vectors,
                          const ClassifierTraining& training, const HoldOut& hold_out,
                          int classes_at_once, const Context& context) {
  const int classes = training.labelling.classes;
  kernels::PaddedMatrix gram =
      vectors.Gram(std::min(vectors.rows(), StreamedSolver::kSampleRows), context);
  const std::vector<double> costs = CandidateCosts(options, gram);
  const auto solver =
      std::make_shared<StreamedSolver>(vectors, std::move(gram), training.labelling, loss,
                                       classes_at_once, context.Within({kTrainingStage, 0, 1}));

  // Rising costs, for as long as they help.
  HeldOut held_out{PartsOf(hold_out, training.labelling, options.folds), {}, Size(costs) / 2, {}};
  Matrix<float> betas(classes, vectors.rows());
  const auto best = std::make_shared<Matrix<float>>(betas);
  for (int k = 0; k < Size(costs) && hold_out.tested > 0; ++k) {
    const Matrix<float> scores =
        solver->Solve(training.Costs(options, costs[k], held_out.folds[0].train),
                      options.ForValidation().tolerance, betas, context.WithPrefix("Validating: "));
    held_out.scores.push_back(ScoresOf(scores, Iota(hold_out.tested)));
    held_out.Choose(training.labelling, Size(costs) / 2);
    if (held_out.chosen < k) break;
    *best = betas;
  }

  const double c = costs[held_out.chosen];
  const auto fit = [=](const Split& split, int fold, const Context& inner) {
    // Validation's machines have seen most items, so they start only a fit to all of them.
    const bool is_whole = Size(split.train) == Size(training.labelling.labels);
    const int rows =
        std::max({split.train.back() + 1, split.test.empty() ? 0 : std::ranges::max(split.test) + 1,
                  solver->sample_rows()});
    Fit fit{is_whole ? *best : Matrix<float>(classes, rows), {}, {}};
    const float tolerance = (fold == kNoFold ? options : options.ForValidation()).tolerance;
    fit.scores = ScoresOf(
        solver->Solve(training.Costs(options, c, split.train), tolerance, fit.betas, inner),
        split.test);
    for (int label = 0; label < classes; ++label) fit.biases.push_back(BiasOf(fit.betas[label]));
    return fit;
  };
  return {c, std::move(held_out), fit, Iota(vectors.rows())};
}

}  // namespace patchlex
