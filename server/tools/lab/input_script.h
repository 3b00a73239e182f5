// A driver's inputs over time, from the CSV file of `drive --inputs`.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "common/vehicle/input.h"

namespace switchback {

class InputScript {
 public:
  // Every input is neutral.
  InputScript() = default;
  // Throws InputError, with the line and column of every problem.
  InputScript(std::string_view bytes, const std::string& file);

  // That of the last row at or before `time`, in seconds.
  Input at(double time) const;
  std::size_t size() const { return times_.size(); }

 private:
  std::vector<double> times_;
  std::vector<Input> inputs_;
};

InputScript load_input_script(const std::string& path);

}  // namespace switchback
