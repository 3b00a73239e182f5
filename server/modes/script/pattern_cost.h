// Lua's pattern matcher backtracks and cannot be interrupted. So its search is first run here,
// where it can be, to find what it would cost.
#pragma once

#include <cstddef>
#include <string_view>

namespace switchback {

struct PatternSearch {
  std::string_view text;
  std::string_view pattern;
  std::size_t start = 0;
  bool can_anchor = true;  // which `string.gmatch` cannot
  bool finds_all = false;
};

// About the count of bytes that the search compares, or a number above `limit`.
double matching_steps(const PatternSearch& search, double limit);

}  // namespace switchback
