#include "patchlex/report.h"

#include "evaluation/compare.h"
#include "patchlex/output_file.h"
#include "pipeline/budget.h"
#include "pipeline/model_parts.h"
#include "pipeline/training.h"
#include "report/page.h"

namespace patchlex {
namespace {

// A thread that explains an image holds its codes too, so fewer fit than when classifying.
Context ForExplaining(const Model& model, const Context& context) {
  return context.WithThreads(PlanStream(model, context.threads(), 1, context, 2).threads);
}

// Of curves with as many points.
std::vector<CurvePoint> MeanCurve(const std::vector<std::vector<CurvePoint>>& curves) {
  std::vector<CurvePoint> mean(std::ranges::min(curves, {}, &std::vector<CurvePoint>::size).size());
  for (const std::vector<CurvePoint>& curve : curves) {
    for (int i = 0; const auto& [items, estimate] : std::span(curve).last(mean.size())) {
      mean[i].items += items;
      for (const auto field : {&Estimate::value, &Estimate::low, &Estimate::high})
        mean[i].estimate.*field += estimate.*field / Size(curves);
      ++i;
    }
  }
  for (CurvePoint& point : mean) point.items /= Size(curves);
  return mean;
}

// An item that several splits test is one piece of evidence.
Estimate EstimateOf(const Evaluation& evaluation, std::span<const Verdict> verdicts,
                    const Dataset& dataset) {
  const Estimate pooled =
      ScoreOf(verdicts, dataset.classes,
              dataset.groups.empty() ? Iota(Size(dataset.inputs)) : dataset.groups)
          .Interval();
  const double mean = evaluation.Mean();
  return {mean, std::min(pooled.low, mean), std::max(pooled.high, mean)};
}

Json CandidatesJson(std::span<const Candidate> candidates,
                    std::span<const Evaluation> evaluations) {
  Json json;
  for (int c = 0; c < Size(candidates); ++c) {
    const Evaluation& own = evaluations[c];
    const Difference difference = PairedDifference(own, evaluations[0]);
    json.push_back({{"name", candidates[c].name},
                    {"accuracy", own.Mean()},
                    {"deviation", own.Deviation().value_or(NAN)},
                    {"difference", difference.mean},
                    {"margin", difference.margin.value_or(NAN)},
                    {"milliseconds", 1000 * own.seconds_per_item},
                    {"options", Json::parse(candidates[c].options.ToJson())}});
  }
  return json;
}

}  // namespace

// Charges the time between two reports of progress to the first one's stage.
class Report::StageClock {
 public:
  void Hear(std::string_view stage) {
    if (const std::size_t colon = stage.rfind(": "); colon != std::string_view::npos)
      stage.remove_prefix(colon + 2);
    if (stage == stage_) return;
    const double seconds = std::exchange(stopwatch_, {}).Seconds();
    if (!stage_.empty()) seconds_[stage_] = seconds_.value(stage_, 0.0) + seconds;
    stage_ = stage;
  }

  const Json& Stop() {
    Hear("");
    return seconds_;
  }

 private:
  std::string stage_;
  Stopwatch stopwatch_;
  Json seconds_ = Json::object();
};

Report::Report(const Context& context)
    : untimed_(context),
      clock_(std::make_shared<StageClock>()),
      context_(context.WithListener(
          [clock = clock_](const Progress& progress) { clock->Hear(progress.stage); })) {}

Model Report::Train(const Screened& screened, const Options& options,
                    const std::optional<Model>& codebook) {
  const Config config(options);
  const Dataset& dataset = screened.dataset;
  TrainedPipelines trained = TrainPipelines({&config, 1}, screened, context_,
                                            {codebook ? &*codebook : nullptr, Detail::kWitness});
  const Json job = {{"title", "Training report"}, {"stages", clock_->Stop()}};
  Model model = trained.TakeModel(0, dataset);
  TrainedClassifier& own = trained.classifiers[0];
  const TrainingSummary& summary = model.summary();
  const std::string basis =
      summary.folds > 1 ? fmt::format("{} training images, each held out in one of {} folds",
                                      own.verdicts.size(), summary.folds)
                        : fmt::format("{} of the {} training images, held out from a first model",
                                      own.verdicts.size(), summary.items);
  Findings findings{model, summary.estimate.value_or(Estimate{NAN, NAN, NAN}),
                    basis, std::move(own.verdicts),
                    {},    summary.curve};
  std::optional<Model> witness;
  if (own.witness) {
    own.classifier = std::move(*own.witness);
    witness = trained.TakeModel(0, dataset);
  }
  write_page_ = [=, witnessed = own.witnessed, duplicates = screened.duplicates,
                 context = ForExplaining(model, untimed_)]() mutable {
    if (witness) findings.AddMistakes(*witness, dataset, witnessed, context);
    return WritePage(job, findings, dataset, duplicates, context);
  };
  return model;
}

Score Report::Test(const Model& model, const Dataset& dataset, const OutcomeHandler& on_error) {
  std::vector<Verdict> verdicts = TestItems(model, dataset, context_, on_error);
  Score score = ScoreOf(verdicts, model.classes(), dataset.groups);
  if (verdicts.empty()) return score;

  const Config& config = model.parts().encoder.config;
  std::vector<int> readable(verdicts.size());
  std::ranges::transform(verdicts, readable.begin(), &Verdict::item);
  for (int i = 0; i < Size(verdicts); ++i) verdicts[i].item = i;
  const Dataset tested = dataset.Subset(readable);
  const auto [surveys, errors] = SurveyItems(ItemsOf(tested.inputs), {&config, 1}, context_);
  ThrowIfAny(errors);
  const Duplicates duplicates =
      DuplicatesAmong(ItemsOf(tested.inputs, surveys), config, 0, context_);
  const Json job = {{"title", "Test report"}, {"stages", clock_->Stop()}};

  Findings findings{
      model, score.Interval(),     fmt::format("{} test images", verdicts.size()), verdicts,
      {},    model.summary().curve};
  const Context explaining = ForExplaining(model, untimed_);
  findings.AddMistakes(model, tested, verdicts, explaining);
  write_page_ = [page = WritePage(job, findings, tested, duplicates.sets, explaining)] {
    return page;
  };
  return score;
}

std::vector<Evaluation> Report::Compare(const Screened& screened,
                                        std::span<const Candidate> candidates,
                                        const SplitPlan& plan) {
  std::vector<Options> options(candidates.size());
  std::ranges::transform(candidates, options.begin(), &Candidate::options);
  std::vector<Findings> each(candidates.size());
  std::vector<std::vector<std::vector<CurvePoint>>> curves(candidates.size());
  const auto observe = [&](int c, const Model& model, std::span<const Verdict> verdicts) {
    clock_->Stop();
    each[c].model = model;
    each[c].verdicts.insert(each[c].verdicts.end(), verdicts.begin(), verdicts.end());
    each[c].AddMistakes(model, screened.dataset, verdicts, ForExplaining(model, untimed_));
    curves[c].push_back(model.summary().curve);
  };
  std::vector<Evaluation> evaluations =
      patchlex::Compare(screened, options, plan, context_, observe);

  const auto best =
      std::ranges::max_element(evaluations, {}, &Evaluation::Mean) - evaluations.begin();
  Findings& findings = each[best];
  findings.estimate = EstimateOf(evaluations[best], findings.verdicts, screened.dataset);
  findings.basis =
      fmt::format("{} tests of held-out images, over {} split{}", findings.verdicts.size(),
                  curves[best].size(), curves[best].size() == 1 ? "" : "s");
  findings.curve = MeanCurve(curves[best]);
  Json job = {{"title", "Evaluation report"},
              {"stages", clock_->Stop()},
              {"splits",
               {{"seed", plan.seed},
                {"splits", curves[best].size()},
                {"train per class", plan.train_per_class},
                {"test per class", plan.test_per_class}}}};
  if (candidates.size() > 1)
    job.update({{"title", "Comparison report"},
                {"candidates", CandidatesJson(candidates, evaluations)},
                {"best", best}});
  write_page_ = [page = WritePage(job, findings, screened.dataset, screened.duplicates,
                                  ForExplaining(findings.model.value(), untimed_))] {
    return page;
  };
  return evaluations;
}

void Report::Save(const std::filesystem::path& path) const {
  if (!write_page_) Fail<DataError>("there is nothing to report yet");
  OutputFile file(path);
  file.Write(write_page_());
  file.Commit();
}

}  // namespace patchlex
