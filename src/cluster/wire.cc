#include "cluster/wire.h"

#include "pipeline/faults.h"

namespace patchlex {

Batch::Batch(Items items) {
  for (const auto& [input, survey, number] : items) {
    numbers_.push_back(number);
    if (const auto* path = std::get_if<std::filesystem::path>(input)) {
      copies_.emplace_back((std::filesystem::current_path() / *path).string());
    } else if (const auto* pixels = std::get_if<PixelView>(input)) {
      const auto* data = static_cast<const char*>(pixels->data);
      copies_.emplace_back(Pixels{{data, data + pixels->size_bytes()}, *pixels});
    } else {
      const auto& [values, positions, regions] = std::get<DescriptorView>(*input);
      copies_.emplace_back(Given{{Matrix<float>(values), Matrix<float>(positions)},
                                 {regions.begin(), regions.end()}});
    }
  }
}

std::vector<Item> Batch::Open() {
  for (auto& copy : copies_) {
    if (const auto* path = std::get_if<std::string>(&copy)) {
      inputs_.emplace_back(std::filesystem::path(*path));
    } else if (auto* pixels = std::get_if<Pixels>(&copy)) {
      pixels->view.data = pixels->bytes.data();
      inputs_.emplace_back(pixels->view);
    } else {
      const auto& [descriptors, regions] = std::get<Given>(copy);
      inputs_.emplace_back(DescriptorView{descriptors.values, descriptors.positions, regions});
    }
  }
  std::vector<Item> items = ItemsOf(inputs_);
  for (int i = 0; i < Size(items); ++i) items[i].number = numbers_[i];
  return items;
}

Fault::Fault(const std::exception_ptr& error) {
  try {
    ThrowIf(error);
  } catch (const Error& thrown) {
    message = thrown.what();
    is_about_file = dynamic_cast<const FileError*>(&thrown) != nullptr;
  }
}

std::exception_ptr Fault::ToError() const {
  if (message.empty()) return nullptr;
  return is_about_file ? std::make_exception_ptr(FileError(message))
                       : std::make_exception_ptr(DataError(message));
}

}  // namespace patchlex
