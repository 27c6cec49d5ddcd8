#include "core/scratch.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

#include "core/fail.h"

namespace patchlex {

Scratch::Scratch(std::size_t size, const std::filesystem::path& folder) : folder_(folder) {
  if (folder.empty()) {
    memory_ = std::make_unique_for_overwrite<char[]>(size);
    view_ = {memory_.get(), size};
    return;
  }
  std::string name = folder / ".patchlex-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) FailWith(errno);
  unlink(name.c_str());
  file_.reset(fdopen(descriptor, "r+"));
  if (const int error = posix_fallocate(descriptor, 0, static_cast<off_t>(size))) FailWith(error);
}

void Scratch::Write(std::size_t offset, std::string_view bytes) {
  if (!file_) {
    std::memcpy(memory_.get() + offset, bytes.data(), bytes.size());
  } else if (const auto written = pwrite(fileno(file_.get()), bytes.data(), bytes.size(),
                                         static_cast<off_t>(offset));
             written != std::ssize(bytes)) {
    FailWith(written < 0 ? errno : ENOSPC);
  }
}

void Scratch::Read(std::size_t offset, std::span<char> bytes) const {
  if (!file_) {
    view_.copy(bytes.data(), bytes.size(), offset);
  } else if (const auto read =
                 pread(fileno(file_.get()), bytes.data(), bytes.size(), static_cast<off_t>(offset));
             read != std::ssize(bytes)) {
    FailWith(read < 0 ? errno : EIO);
  }
}

void Scratch::FailWith(int error) const {
  Fail<FileError>(
      "cannot keep the training vectors in {}: {}; --cache or TMPDIR names another folder",
      folder_.string(), std::strerror(error));
}

}  // namespace patchlex
