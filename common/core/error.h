// Errors that users can mend.
#pragma once

#include <stdexcept>
#include <string>

namespace switchback {

// A bad argument or file. A program prints the message and exits with 2; any other exception is a
// failure at run time, and exits with 1.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Several at once, as lines that have each been made `printable`.
class InputErrors : public InputError {
 public:
  using InputError::InputError;
};

// What is wrong with one key of a vehicle or a level. The file reader adds the file and the line.
struct Problem {
  std::string key;  // such as "axle[1].travel_m", counting from 0
  std::string reason;
};

}  // namespace switchback
