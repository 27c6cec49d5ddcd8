#include "core/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/fail.h"
#include "patchlex/output_file.h"

namespace patchlex {

namespace fs = std::filesystem;

void CheckIsFile(const fs::path& path) {
  std::error_code error;
  if (fs::is_regular_file(path, error)) return;
  Fail<FileError>("{}: {}", path.string(), error ? error.message() : "not a regular file");
}

std::string ReadFile(const fs::path& path) {
  CheckIsFile(path);
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  std::string bytes(std::max<std::streamoff>(file.tellg(), 0), '\0');
  if (!file.seekg(0).read(bytes.data(), std::ssize(bytes))) {
    Fail<FileError>("{}: {}", path.string(), std::strerror(errno));
  }
  return bytes;
}

OutputFile::OutputFile(const fs::path& path) : path_(path) {
  std::error_code ignored;
  if (fs::exists(path, ignored)) {
    CheckIsFile(path);            // Renaming would replace a device, or fail late on a folder.
    path_ = fs::canonical(path);  // Write through a link rather than over it.
  }
  static std::atomic<int> serial = 0;
  do {
    temporary_ = path_.parent_path() / fmt::format(".patchlex-{}-{}.tmp", getpid(), serial++);
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (descriptor_ < 0 && errno == EEXIST);
  if (descriptor_ < 0) FailWithErrno();
  if (const auto old = fs::status(path_, ignored); fs::exists(old)) {
    fs::permissions(temporary_, old.permissions(), ignored);
  }
}

OutputFile::~OutputFile() {
  close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) FailWithErrno();
    if (written > 0) bytes.remove_prefix(written);
  }
}

void OutputFile::Commit(bool waits_for_disk) {
  if ((waits_for_disk && fsync(descriptor_) != 0) || rename(temporary_.c_str(), path_.c_str()) != 0)
    FailWithErrno();
  temporary_.clear();
}

void OutputFile::FailWithErrno() const {
  Fail<FileError>("cannot write {}: {}", path_.string(), std::strerror(errno));
}

}  // namespace patchlex
