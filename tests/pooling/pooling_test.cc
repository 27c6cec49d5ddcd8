#include "support/support.h"

namespace patchlex::test {
namespace {

// Two words. One descriptor at the top left, and two at the bottom right.
std::vector<float> Pool(std::initializer_list<std::string_view> settings) {
  const Codes codes{2, {0, 1, 3, 4}, {0, 0, 1, 1}, {3, 1, -4, 2}};
  Options options = PlainOptions().Set("pooling.norm=none").Set("pooling.pyramid=1,2x1");
  for (const std::string_view setting : settings) options.Set(setting);
  return PoolCodes(codes, MatrixOf({{0, 0}, {0.9F, 0.5F}, {1, 1}}), options);
}

auto Near(const std::vector<float>& expected) {
  return ::testing::Pointwise(::testing::FloatNear(1e-5F), expected);
}

TEST(Pooling, TakesTheMaximumOrTheSumOfEachCell) {
  EXPECT_THAT(Pool({}), Near({3, 2, 3, 0, 1, 2}));
  EXPECT_THAT(Pool({"pooling.method=sum"}), Near({4, -2, 3, 0, 1, -2}));
  EXPECT_THAT(Pool({"pooling.pyramid=2x2"}), Near({3, 0, 0, 0, 0, 0, 1, 2}));
}

TEST(Pooling, NormalisesInTheDocumentedOrder) {
  const float root2 = std::sqrt(2.0F);
  const float root3 = std::sqrt(3.0F);
  EXPECT_THAT(Pool({"pooling.method=sum", "pooling.power=0.5"}),
              Near({2, -root2, root3, 0, 1, -root2}));
  EXPECT_THAT(Pool({"pooling.pyramid=2x1", "pooling.power=0.5", "pooling.normalize_cells=true",
                    "pooling.level_weights=3"}),
              Near({3, 0, root3, root2 * root3}));
  EXPECT_THAT(Pool({"pooling.level_weights=2,0", "pooling.norm=l1"}),
              Near({0.6F, 0.4F, 0, 0, 0, 0}));
  EXPECT_THAT(Pool({"pooling.pyramid=1", "pooling.norm=l2"}),
              Near({3 / std::sqrt(13.0F), 2 / std::sqrt(13.0F)}));
}

TEST(Pooling, StreamedCodesPoolAsStoredOnesDo) {
  const Descriptors descriptors = TextureSift(1);
  for (const std::string coder : {"llc", "soft", "sparse", "lrsc"}) {
    for (const std::string method : {"max", "sum"}) {
      const Options options = SmallOptions(coder).Set("pooling.method", method);
      const Vocabulary vocabulary = Vocabulary::Learn(descriptors.values, options);
      Codes codes = vocabulary.Encode(descriptors.view());
      for (float& weight : codes.weights) weight = coder == "sparse" ? std::abs(weight) : weight;
      EXPECT_THAT(vocabulary.Pool(descriptors.view(), options),
                  Near(PoolCodes(codes, descriptors.positions, options)));
    }
  }
}

TEST(Pooling, RefusesBadOptionsAndCodesByName) {
  for (const char* pyramid : {"", "0x2", "2x", "1,,2", "2x2x2", "big", "1000"}) {
    EXPECT_ERROR(OptionError, "pooling.pyramid", Pool({std::string("pooling.pyramid=") + pyramid}));
  }
  EXPECT_ERROR(OptionError, "pooling.level_weights", Pool({"pooling.level_weights=1"}));
  EXPECT_ERROR(OptionError, "pooling.normalize_words", Pool({"pooling.normalize_words=true"}));
  EXPECT_ERROR(DataError, "sparse row", PoolCodes({2, {0, 1}, {2}, {1}}, {}));
}

}  // namespace
}  // namespace patchlex::test
