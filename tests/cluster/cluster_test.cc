#include "support/support.h"

namespace patchlex::test {
namespace {

// Runs each task at once, on this thread.
class InstantCluster final : public Cluster {
 public:
  Future Submit(std::string_view name, std::string_view task,
                std::span<const Future> inputs) override {
    names.emplace(name);
    std::vector<const Parcel*> parcels;
    for (const Future& input : inputs) parcels.push_back(static_cast<const Parcel*>(input.get()));
    return std::make_shared<Parcel>(RunTask(task, parcels));
  }
  bool Wait(const Future& /*future*/) override { return true; }
  std::string Fetch(const Future& future) override {
    return static_cast<const Parcel*>(future.get())->bytes();
  }

  std::set<std::string> names;
};

TEST(Cluster, GivesTheBytesOfOneMachine) {
  const auto cluster = std::make_shared<InstantCluster>();
  const Context context({.workers = WorkersOf(cluster)});
  const TextureSet set(3, 13, 32);
  for (const Options& options :
       {SmallOptions("llc"), SmallOptions("hard").Set("svm.kernel=intersection"),
        SmallAuto().Set("coder.blocks=mirrored,pixels"),
        SmallAuto().Set("coder.blocks=fine").Set("coder.max_images=20")}) {
    const Model model = Model::Train(set.dataset, options);
    EXPECT_TRUE(Model::Train(set.dataset, options, context).ToBytes() == model.ToBytes());
    EXPECT_EQ(model.Scores(set.dataset.inputs, context), model.Scores(set.dataset.inputs));
    EXPECT_EQ(model.Encode(set.dataset.inputs, context), model.Encode(set.dataset.inputs));
  }
  EXPECT_EQ(cluster->names, (std::set<std::string>{"encode", "hold", "multiply", "predict", "read",
                                                   "sample", "sum"}));
}

TEST(Cluster, NamesBadInputsAndOtherVersions) {
  const Context context({.workers = WorkersOf(std::make_shared<InstantCluster>())});
  TextureSet set(2, 10, 32);
  const Model model = Model::Train(set.dataset, SmallOptions("hard"));
  const Matrix<float> tiny(3, 3);
  set.dataset.inputs[17] = ViewOf(tiny);
  EXPECT_ERROR(DataError, "input 17: too small",
               Model::Train(set.dataset, SmallOptions("hard"), context));
  set.dataset.inputs[17] = "absent.png";
  EXPECT_ERROR(FileError, "absent.png", model.Predict(set.dataset.inputs, context));
  EXPECT_ERROR(DataError, "one version everywhere", RunTask("patchlex 0.0.1\n", {}));
}

}  // namespace
}  // namespace patchlex::test
