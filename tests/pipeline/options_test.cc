#include "support/support.h"

namespace patchlex::test {
namespace {

std::string Text(const Options& options, std::string_view name) {
  return ToText(options.Get(name));
}

TEST(Options, ErrorsNameTheOption) {
  EXPECT_ERROR(OptionError, "coder.lambda1 must be at least 0, got -1",
               PlainOptions().Set("coder.lambda1=-1"));
  EXPECT_ERROR(OptionError, "sift.step must be a whole number", Options().Set("sift.step=2.5"));
  EXPECT_ERROR(OptionError, "coder.lambda2 must be a number",
               PlainOptions().Set("coder.lambda2=nan"));
  EXPECT_ERROR(OptionError, "one of max, sum", Options().Set("pooling.method=mean"));
  EXPECT_ERROR(OptionError, "the llc coder has", SmallOptions("llc").Set("coder.lambda1=1"));
  EXPECT_ERROR(OptionError, "unknown option 'step'", Options().Set("step=1"));
  EXPECT_ERROR(OptionError, "unknown preset 'best'", Options("best"));
  EXPECT_ERROR(OptionError, "not valid JSON", Options().SetJson("{"));
  EXPECT_ERROR(OptionError, "nested", Options().SetJson(std::string(100000, '[')));
}

TEST(Options, SwappingTheCoderKeepsTheRestButForItsOwnDefaults) {
  Options options("saliency-paper");
  options.Set("coder.name=llc");
  EXPECT_EQ(Text(options, "codebook.words"), "2048");
  options.Set("coder.name=fisher");
  EXPECT_EQ(Text(options, "codebook.words"), "256");
  EXPECT_EQ(Text(options, "sift.step"), "6");
}

TEST(Options, ACodersDefaultsLeaveWithItButTheUsersStay) {
  EXPECT_EQ(Options().Set("coder.name=lrsc").ToJson(), PlainOptions().ToJson());
  EXPECT_EQ(Text(Options().Set("codebook.words=128").Set("coder.name=llc"), "codebook.words"),
            "128");
}

TEST(Options, JsonRoundTripsAndAppliesTheCoderFirst) {
  for (const Choice& preset : Presets()) {
    for (const Choice& coder : Coders(true)) {
      const std::string json = Options(preset.name).Set("coder.name", coder.name).ToJson();
      EXPECT_EQ(Options().SetJson(json).ToJson(), json);
    }
  }
  const Options options = Options().SetJson(
      R"({"codebook.words": 9, "sift": {"bin_sizes": [4, 8]}, "coder": {"name": "fisher"}})");
  EXPECT_EQ(Text(options, "codebook.words"), "9");
  EXPECT_EQ(Text(options, "sift.bin_sizes"), "4,8");
}

TEST(Options, EveryDefaultIsInRangeAndReadsAsWritten) {
  for (const Choice& coder : Coders(true)) {
    const Options options = Options().Set("coder.name", coder.name);
    for (const OptionInfo& option : options.list()) {
      EXPECT_EQ(Options(options).Set(option.name, option.value).Get(option.name), option.value)
          << option.name;
    }
  }
  EXPECT_EQ(Text(PlainOptions(), "sift.contrast"), "0.02");
}

}  // namespace
}  // namespace patchlex::test
