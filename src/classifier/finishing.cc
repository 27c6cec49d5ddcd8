#include "classifier/finishing.h"

#include "classifier/learning_curve.h"
#include "core/machine.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

void KeepSupportVectors(FloatView betas, FloatView vectors, Tensors& tensors) {
  Matrix<float> by_item(betas.cols(), betas.rows());
  Transpose(betas, by_item);
  std::vector<int> support = Iota(vectors.rows());
  std::erase_if(support, [&](int i) { return i > 0 && kernels::AbsSum(by_item[i]) == 0; });
  tensors["support_vectors"] = SelectRows(vectors, support);
  Transpose(SelectRows(by_item, support),
            tensors["weights"] = Matrix<float>(betas.rows(), Size(support)));
}

// `tensors` has all but the machines.
Classifier Expand(const SvmOptions& options, const Fit& fit, std::span<const float> offsets,
                  const VectorStore& vectors, Tensors tensors, const Context& context) {
  if (options.is_linear()) {
    tensors["weights"] = vectors.Combine(fit.betas, context);
  } else {
    KeepSupportVectors(fit.betas, vectors.Columns(Iota(vectors.cols()), vectors.rows(), context),
                       tensors);
  }
  kernels::Combine(1, fit.biases, 1, offsets,
                   (tensors["biases"] = Matrix<float>(1, Size(offsets)))[0]);
  CheckFinite(tensors);
  return {options, Size(offsets), vectors.cols(), std::move(tensors)};
}

std::vector<Verdict> VerdictsOf(const HeldOut& held_out, const Labelling& labelling,
                                const Calibration& calibration) {
  std::vector<Verdict> verdicts;
  std::vector<float> values(labelling.classes);
  for (const int item : held_out.Tested()) {
    kernels::Combine(1, held_out.scores[held_out.chosen][item], 1, calibration.offsets, values);
    const int best = BestClass(values);
    ToProbabilities(calibration.sharpness, values, values);
    verdicts.emplace_back(item, labelling.labels[item], values, best);
  }
  return verdicts;
}

// The items outside the mistakes' groups. Drops the mistakes that would take over half of a class.
std::vector<int> ItemsWithout(std::vector<Verdict>& mistakes, const Labelling& labelling) {
  const auto group_of = [&](int item) {
    return labelling.groups.empty() ? item : labelling.groups[item];
  };
  const std::vector<int> sizes = labelling.ClassSizes();
  std::vector<int> items = Iota(Size(labelling.labels));
  std::vector<Verdict> kept;
  for (const Verdict& mistake : mistakes) {
    std::vector<int> rest = items;
    std::erase_if(rest, [&](int item) { return group_of(item) == group_of(mistake.item); });
    if (!std::ranges::equal(labelling.ClassSizes(rest), sizes,
                            [](int left, int all) { return 2 * left >= all; }))
      continue;
    items = std::move(rest);
    kept.push_back(mistake);
  }
  mistakes = std::move(kept);
  return items;
}

}  // namespace

TrainedClassifier FinishClassifier(const SvmOptions& options, Machines machines,
                                   const VectorStore& vectors, const Labelling& labelling,
                                   Detail detail, const Context& context) {
  const HeldOut& held_out = machines.held_out;
  const Calibration calibration = Calibrate(held_out, labelling, options.balanced);
  TrainingSummary summary{vectors.rows(),
                          machines.c,
                          EstimateAccuracy(held_out, labelling, options.balanced),
                          held_out.fits(),
                          {}};
  if (detail >= Detail::kCurve)
    summary.curve = LearningCurve(machines, labelling, options.balanced, context);
  if (summary.estimate) summary.curve.push_back({summary.items, *summary.estimate});
  std::vector<Verdict> verdicts = VerdictsOf(held_out, labelling, calibration);

  const Fit fit = machines.fit({Iota(vectors.rows()), {}}, kNoFold, context);
  std::vector<Verdict> witnessed =
      WorstMistakes(verdicts, detail == Detail::kWitness ? kWitnessedMistakes : 0);
  const Split without{ItemsWithout(witnessed, labelling), {}};
  const Fit witness = witnessed.empty() ? Fit() : machines.fit(without, kNoFold, context);
  machines.fit = nullptr;  // Frees its matrices.
  ReturnFreedMemory();

  const Context finishing = context.Within({kTrainingStage, 0, 1});
  Tensors shared = LearnNovelty(vectors, held_out, labelling, calibration.offsets, finishing);
  shared["sharpness"] = Matrix<float>(1, 1, calibration.sharpness);
  const auto expand = [&](const Fit& own) {
    return Expand(options, own, calibration.offsets, vectors, shared, finishing);
  };
  return {expand(fit), std::move(summary), std::move(verdicts),
          witnessed.empty() ? std::nullopt : std::optional(expand(witness)), witnessed};
}

}  // namespace patchlex
