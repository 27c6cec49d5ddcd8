#pragma once

#include <filesystem>
#include <string_view>

namespace patchlex {

// A file that appears whole or not at all: bytes go to a temporary neighbour, which Commit()
// renames. Without Commit(), whatever was at the path stays as it was. Throws FileError.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void Write(std::string_view bytes);

  // A file that can be made again need not wait for the disk, if its readers check it.
  void Commit(bool waits_for_disk = true);

  // Fails now, rather than after a long job, if the path cannot be written.
  static void CheckWritable(const std::filesystem::path& path) { const OutputFile probe(path); }

 private:
  [[noreturn]] void FailWithErrno() const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
};

}  // namespace patchlex
