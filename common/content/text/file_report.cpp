#include "common/content/text/file_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/core/error.h"
#include "common/core/text.h"

namespace switchback {

void FileReport::add(int line, std::string_view key, std::string_view reason) {
  if (full()) {
    ++left_out_;
    return;
  }
  constexpr std::size_t kMaxKeyBytes = 200;
  std::pair entry{line,
                  printable(fmt::format("{}:{}: {}{}{}", file_, line, key.substr(0, kMaxKeyBytes),
                                        key.empty() ? "" : ": ", reason))};
  if (std::ranges::count(entries_, entry) > 0) return;  // from a table that is read twice
  entries_.insert(std::ranges::find_if(entries_, [&](auto& each) { return each.first > line; }),
                  std::move(entry));
}

std::vector<std::string> FileReport::messages() const {
  std::vector<std::string> all;
  all.reserve(entries_.size() + 1);
  for (const auto& [line, message] : entries_) all.push_back(message);
  if (left_out_ > 0) all.push_back(fmt::format("{}: and {} more", printable(file_), left_out_));
  return all;
}

void FileReport::throw_if_any() const {
  if (empty()) return;
  throw InputErrors(fmt::format("{}", fmt::join(messages(), "\n")));
}

}  // namespace switchback
