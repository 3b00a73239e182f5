#include "common/content/text/suggestion.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "common/content/text/text_file.h"

namespace switchback {
namespace {

// The fewest insertions, deletions, replacements and swaps of neighbors that turn one into the
// other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  std::vector<std::size_t> last = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> before_last = last;
    last = row;
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::string_view first_word(std::string_view name) { return name.substr(0, name.find('_')); }

}  // namespace

std::optional<std::string_view> closest_name(std::string_view typed,
                                             std::span<const std::string_view> names) {
  constexpr std::size_t kMaxNameBytes = 64;
  const std::string wanted = lower_case(typed.substr(0, kMaxNameBytes));
  std::optional<std::string_view> closest;
  std::size_t least = kMaxNameBytes;
  for (const std::string_view name : names) {
    const std::size_t distance = edit_distance(wanted, lower_case(name.substr(0, kMaxNameBytes)));
    const bool resembles =
        3 * distance <= std::max(std::min(name.size(), kMaxNameBytes), wanted.size()) ||
        first_word(wanted) == first_word(name);
    if (resembles && distance < least) {
      closest = name;
      least = distance;
    }
  }
  return closest;
}

std::string suggest_choice(std::string_view typed, std::span<const std::string_view> names) {
  if (const auto closest = closest_name(typed, names)) {
    return fmt::format("did you mean {}?", in_quotes(*closest));
  }
  std::string list = names.size() == 1 ? "the only choice is " : "the choices are ";
  if (names.size() > 1) list += quoted_list(names.first(names.size() - 1), names.size()) + " and ";
  return names.empty() ? list : list + in_quotes(names.back());
}

std::string suggest_name(std::string_view typed, std::vector<std::string_view> names) {
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  const std::optional<std::string_view> meant = closest_name(typed, names);
  return (meant ? fmt::format("did you mean {}? It has ", in_quotes(*meant)) : "it has ") +
         quoted_list(names, 40);
}

std::string quoted_list(std::span<const std::string_view> names, std::size_t max_count) {
  std::string list;
  for (const std::string_view name : names.first(std::min(names.size(), max_count))) {
    list += (list.empty() ? "" : ", ") + in_quotes(name);
  }
  return names.size() > max_count ? fmt::format("{} and {} more", list, names.size() - max_count)
                                  : list;
}

}  // namespace switchback
