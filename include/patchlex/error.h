#pragma once

#include <stdexcept>

namespace patchlex {

// The base of everything that patchlex throws. The message is written for the end user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An option is unknown, out of range, or at odds with another.
class OptionError : public Error {
 public:
  using Error::Error;
};

// The data cannot serve the request: a single class, too few descriptors, a wrong shape.
class DataError : public Error {
 public:
  using Error::Error;
};

// A file cannot be read or written, or is damaged. The message names it.
class FileError : public Error {
 public:
  using Error::Error;
};

}  // namespace patchlex
