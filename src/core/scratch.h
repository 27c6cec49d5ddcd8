#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

namespace patchlex {

// Bytes that a job needs while it runs. Threads may read and write different parts at once.
class Scratch {
 public:
  // Someone else's, which must outlive this, and are not written to.
  explicit Scratch(std::string_view bytes) : view_(bytes) {}

  // In memory, or else in a file in `folder`. The file has no name, so even a killed job leaves
  // nothing behind, and takes all its room at once. Throws a FileError.
  Scratch(std::size_t size, const std::filesystem::path& folder);

  void Write(std::size_t offset, std::string_view bytes);
  void Read(std::size_t offset, std::span<char> bytes) const;

  // Empty for a file.
  std::string_view view() const { return view_; }

 private:
  [[noreturn]] void FailWith(int error) const;

  std::unique_ptr<char[]> memory_;
  std::string_view view_;
  std::filesystem::path folder_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace patchlex
