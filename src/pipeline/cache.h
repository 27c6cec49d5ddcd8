// Results on disk, under a digest of everything that they depend on. So an entry cannot go stale,
// and runs that share a folder can only write the same bytes to one name.

#pragma once

#include <optional>
#include <string>

#include "patchlex/context.h"
#include "patchlex/input.h"

namespace patchlex {

// 128 bits, in hexadecimal.
std::string DigestOf(std::string_view bytes);

// Of a file's bytes, or of an array. Throws a FileError.
std::string ContentOf(const Input& input);

class Cache {
 public:
  explicit Cache(const Context& context) : folder_(context.cache()) {}

  bool is_on() const { return !folder_.empty(); }

  // Nothing for an entry that is missing or damaged. `key` is any text.
  std::optional<std::string> Get(std::string_view key) const;
  void Put(std::string_view key, std::string_view bytes) const;

  // Fails now if Put() would.
  void CheckWritable() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace patchlex
