#include "fuzz_targets.h"

#include <unistd.h>
#include <xxhash.h>

#include <fstream>

#include "core/random.h"
#include "patchlex/patchlex.h"
#include "pipeline/config.h"

namespace patchlex::test {
namespace {

constexpr int kSide = 24;

PixelView NoiseImage(int index) {
  static const std::vector<std::uint8_t> noise = [] {
    Random random(0, Stream::kSampling);
    std::vector<std::uint8_t> bytes(std::size_t{5} * kSide * kSide);
    for (std::uint8_t& byte : bytes) byte = random.Below(256);
    return bytes;
  }();
  return {noise.data() + std::ptrdiff_t{index} * kSide * kSide, SampleType::kUint8, kSide, kSide};
}

// A model's header, a NUL and its tensors. Reading adds the length and the checksum, which would
// otherwise stop every mutation at the door.
std::vector<std::string> ModelSeeds() {
  const Dataset dataset{
      {"a", "b"}, {NoiseImage(0), NoiseImage(1), NoiseImage(2), NoiseImage(3)}, {0, 0, 1, 1}};
  std::vector<std::string> seeds;
  for (const Choice& coder : Coders(true)) {
    Options options = PlainOptions().Set("coder.name", coder.name);
    options.SetJson(R"({"codebook.words": 15, "descriptor.pca": 2, "pooling.pyramid": "1"})");
    if (coder.name == "auto") options.SetJson(R"({"coder.blocks": "pixels", "codebook.words": 2})");
    std::string bytes = Model::Train(dataset, options, Context(1)).ToBytes();
    const std::size_t header = *reinterpret_cast<const std::uint64_t*>(bytes.data());
    seeds.push_back(bytes.substr(8, bytes.size() - 16).insert(header, 1, '\0'));
  }
  return seeds;
}

void ReadModel(std::string_view input) {
  const auto word = [](std::uint64_t value) {
    return std::string(reinterpret_cast<const char*>(&value), 8);
  };
  const std::size_t header = std::min(input.find('\0'), input.size());
  std::string bytes = word(header).append(input).erase(8 + header, 1);
  const Model model = Model::FromBytes(bytes + word(XXH3_64bits(bytes.data(), bytes.size())));
  // A model may ask, honestly, for more work than a fuzzer can wait for.
  for (const BlockInfo& block : model.blocks()) {
    const Config config(block.options);
    if (block.size > 10'000 || config.image.min_side > 128 ||
        block.options.ToJson().find("\"tolerance\":0.0,") != std::string::npos)
      return;
  }
  model.Predict(NoiseImage(4));
}

std::vector<std::string> OptionSeeds() {
  return {Options().ToJson(), PlainOptions().ToJson(), "sift.bin_sizes=[4],[4,8]",
          "pooling.pyramid=1,3x1"};
}

void ReadOptions(std::string_view text) {
  if (text.starts_with('{')) {
    const Config config(Options().SetJson(text));
  } else {
    for (const Candidate& candidate :
         Recipe{.sweeps = {std::string(text.substr(0, 200))}}.Candidates())
      const Config config(candidate.options);
  }
}

std::vector<std::string> LabelSeeds() {
  return {"a.png,x\nb\\c.jpg,y\n",
          "\xEF\xBB\xBFTitle\r\n\r\nGroup;File;Label\r\n1;\"a;b.png\";é\r\n2;c.tif;007"};
}

void ReadLabels(std::string_view text) {
  const auto path =
      std::filesystem::temp_directory_path() / fmt::format("patchlex-fuzz-{}.csv", getpid());
  const std::unique_ptr<const char, int (*)(const char*)> remover(path.c_str(), unlink);
  std::ofstream(path, std::ios::binary) << text;
  LoadDataset(path);
}

const FuzzTarget* chosen = nullptr;

}  // namespace

bool FuzzTarget::Accepts(std::string_view bytes) const {
  try {
    read(bytes);
    return true;
  } catch (const Error&) {
    return false;
  }
}

const std::vector<FuzzTarget>& FuzzTargets() {
  static const std::vector<FuzzTarget> targets = {{"model", ModelSeeds, ReadModel},
                                                  {"options", OptionSeeds, ReadOptions},
                                                  {"labels", LabelSeeds, ReadLabels}};
  return targets;
}

// The first argument is the corpus's folder, which has the target's name.
extern "C" int LLVMFuzzerInitialize(const int* /*argc*/, char*** argv) {
  const std::string_view name = (*argv)[1];
  chosen = &FuzzTargets().at(std::ranges::find(FuzzTargets(), name, &FuzzTarget::name) -
                             FuzzTargets().begin());
  for (int i = 0; const std::string& seed : chosen->seeds())
    std::ofstream(fmt::format("{}/seed{}", name, i++), std::ios::binary) << seed;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  chosen->Accepts({data, size});
  return 0;
}

}  // namespace patchlex::test
