#include "fuzz_targets.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

TEST(Readers, AnswerSeededMutationsWithAResultOrAnError) {
  constexpr std::string_view kTelling = "0123456789-.,;\"{}[]\n\xff";
  for (const FuzzTarget& target : FuzzTargets()) {
    const std::vector<std::string> seeds = target.seeds();
    for (const std::string& seed : seeds) EXPECT_TRUE(target.Accepts(seed)) << seed;
    Random random = Seeded(1);
    int refused = 0;
    for (int round = 0; round < 300; ++round) {
      std::string bytes = seeds[round % seeds.size()];
      const int at = random.Below(std::min(Size(bytes), 4000));
      bytes.replace(at, random.Below(3), random.Below(3), kTelling[random.Below(Size(kTelling))]);
      refused += target.Accepts(bytes) ? 0 : 1;
    }
    EXPECT_GT(refused, 0) << target.name;
    EXPECT_LT(refused, 300) << target.name;
  }
}

}  // namespace
}  // namespace patchlex::test
