#pragma once

#include <stdexcept>

namespace transect {

/// The base of everything that Transect throws, apart from `std::bad_alloc`.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The arguments break the call's contract or pass a stated limit. Nothing has been written, but a
/// stream may have delivered its earlier batches.
class InvalidInput : public Error {
 public:
  using Error::Error;
};

/// The memory budget of a streaming call cannot hold the least that it has to.
class BudgetTooSmall : public InvalidInput {
 public:
  using InvalidInput::InvalidInput;
};

/// The back end or instruction set that was asked for is not there; the message says why.
class Unavailable : public Error {
 public:
  using Error::Error;
};

/// The card, or the context's budget on it, is full. The context stays usable.
class OutOfDeviceMemory : public Error {
 public:
  using Error::Error;
};

}  // namespace transect
