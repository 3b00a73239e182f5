// Refuses, before anything is written, an output that would destroy something.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/platform/input_file.h"

namespace switchback {

struct OutputOption {
  std::string name;                 // as the user gave it, such as "--report"
  std::optional<std::string> path;  // nothing if it was not given
  // What a file that is already there must be, and how each such file starts. With no signature it
  // may be any file, for a writer that keeps the earlier one.
  std::string_view kind;
  std::string_view signature;
};

// Call it once the program has read its files. Throws InputError for an output that is one of
// those or another of the outputs, by any link; that would replace a file of another kind; or that
// cannot be written.
void check_outputs(const std::vector<OutputOption>& outputs);

}  // namespace switchback
