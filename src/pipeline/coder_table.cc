#include "pipeline/coder_table.h"

#include "codebook/dictionary.h"
#include "codebook/intersection_words.h"
#include "codebook/mixture.h"
#include "coding/alc.h"
#include "coding/lcsrc.h"
#include "coding/llc.h"
#include "coding/llc_exact.h"
#include "coding/lrsc.h"
#include "coding/lsc.h"
#include "coding/salient.h"
#include "coding/soft.h"
#include "coding/vlad.h"
#include "core/choices.h"
#include "pipeline/block_table.h"

namespace patchlex {
namespace {

template <typename C>
using Learner = void (*)(const typename C::Options&, const Learning&, Codebook&);

template <typename C>
CoderEntry Entry(const char* name, const char* summary, Learner<C> learner = nullptr,
                 std::vector<std::string_view> defaults = {}) {
  const auto read = [](std::vector<OptionInfo>& list) {
    return BindOptions<typename C::Options>("coder", list);
  };
  const auto learn = [=](std::vector<OptionInfo> list, const Learning& learning,
                         Codebook& codebook) {
    if (learner != nullptr) learner(read(list), learning, codebook);
    if constexpr (requires { &C::Calibrate; }) C::Calibrate(learning.sample, codebook);
  };
  const auto make = [=](std::vector<OptionInfo> list, const Codebook& codebook) {
    return std::make_unique<C>(read(list), codebook);
  };
  CoderEntry entry{{name, summary}, std::move(defaults), read, learn, make};
  if constexpr (requires { C::kMoments; }) entry.moments = C::kMoments;
  return entry;
}

}  // namespace

const std::vector<CoderEntry>& CoderTable() {
  static const std::vector<CoderEntry> table = {
      Entry<LrscCoder>("lrsc", "Low-rank sparse coding of each region's descriptors together."),
      Entry<AlcCoder>("alc", "Adaptive coding: more words where the codebook is dense."),
      Entry<HardCoder>("hard", "The nearest word alone."),
      Entry<SoftCoder>("soft", "Gaussian weights on all the words."),
      Entry<LscCoder>("lsc", "Gaussian weights on the nearest words."),
      Entry<SalientCoder>("salient", "How much nearer the nearest word is than the next ones."),
      Entry<LlcCoder>("llc", "Locality-constrained linear coding on the nearest words."),
      Entry<ExactLlcCoder>("llc-exact", "Locality-constrained linear coding on all the words."),
      Entry<SparseCoder>("sparse", "The lasso on a learnt dictionary (ScSPM).", LearnDictionary),
      Entry<LaplacianCoder>("laplacian", "The lasso, drawn to similar descriptors' codes (LScSPM).",
                            LearnLaplacianDictionary),
      Entry<LcsrcCoder>("lcsrc", "Near words, picked in agreement with neighbouring patches."),
      Entry<IntersectionCoder>("intersection", "The nearest word under histogram intersection.",
                               LearnIntersectionWords),
      Entry<FisherCoder>(
          "fisher", "Fisher vectors of a Gaussian mixture.", LearnMixture,
          {"descriptor.pca=80", "codebook.words=256", "pooling.method=sum", "pooling.pyramid=1x1",
           "pooling.level_weights=", "pooling.power=0.5", "pooling.norm=l2", "svm.kernel=linear"}),
      Entry<VladCoder>("vlad", "Residuals summed per nearest word.", nullptr,
                       {"codebook.words=64", "pooling.method=sum", "pooling.pyramid=1x1,2x2",
                        "pooling.level_weights=", "pooling.normalize_words=true", "pooling.norm=l2",
                        "svm.kernel=linear"}),
      AutoEntry(),
  };
  return table;
}

const CoderEntry& FindCoder(std::string_view name) {
  return FindChoice(CoderTable(), "coder", name);
}

std::vector<Choice> Coders(bool with_auto) {
  std::vector<Choice> coders = Descriptions(CoderTable());
  if (!with_auto) coders.pop_back();
  return coders;
}

}  // namespace patchlex
