// Trains on a folder of classes, saves the model, and classifies an image: classify DATA IMAGE

#include <patchlex/patchlex.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const patchlex::Dataset data = patchlex::LoadDataset(argv[1]);
  patchlex::Model::Train(data, patchlex::Options("low-rank-paper")).Save("model.plx");
  std::cout << patchlex::Model::Load("model.plx").Predict(argv[2]).label << '\n';
}
