// Collects what the checks of a vehicle or a level find.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

#include "common/core/error.h"

namespace switchback {

struct Problems {
  // The reason is a format for the figures.
  template <class... Figures>
  void add(std::string_view key, fmt::format_string<Figures&...> reason, Figures... figures) {
    found.push_back({std::string(key), fmt::format(reason, figures...)});
  }
  template <class... Figures>
  void add_if(bool is_wrong, std::string_view key, fmt::format_string<Figures&...> reason,
              Figures... figures) {
    if (is_wrong) add(key, reason, figures...);
  }

  std::vector<Problem> found;
};

}  // namespace switchback
