// The seconds that the C++ API takes to classify images: time_model MODEL THREADS INPUT...

#include <fmt/core.h>

#include "core/stopwatch.h"
#include "patchlex/patchlex.h"

int main(int argc, char** argv) try {
  if (argc < 4) throw std::invalid_argument("usage: time_model MODEL THREADS INPUT...");
  const auto model = patchlex::Model::Load(argv[1]);
  const patchlex::Context context(std::stoi(argv[2]));
  const auto inputs =
      patchlex::ListImages(std::vector<std::filesystem::path>(argv + 3, argv + argc));
  model.Predict(inputs[0]);  // Starts the image library.
  const patchlex::Stopwatch stopwatch;
  model.Scores(inputs, context);
  fmt::print("{}\n", stopwatch.Seconds());
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
