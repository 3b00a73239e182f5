#include "common/net/link_trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "common/core/error.h"
#include "common/net/small_file.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxTraceSize = std::size_t{64} << 20;
constexpr double kMaxRttMs = 60'000;

std::vector<std::string_view> first_cells(std::string_view line) {
  // Spreadsheets that write decimal commas split cells by semicolons or tabs.
  const bool commas_split = line.find_first_of(";\t") == std::string_view::npos;
  const std::string_view gaps = commas_split ? " \"," : " \"\t;";
  std::vector<std::string_view> cells;
  std::size_t start = line.find_first_not_of(gaps);
  while (start != std::string_view::npos && cells.size() < 3) {
    const std::size_t end = line.find_first_of(gaps, start);
    cells.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(gaps, end);
  }
  return cells;
}

std::optional<double> number_in(std::string_view cell) {
  std::string text(cell);
  std::ranges::replace(text, ',', '.');
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc{} || result.ptr != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace

double LinkTrace::rtt_at(double time) const {
  // The last sample lasts for the mean interval.
  const auto count = static_cast<double>(samples.size());
  const double period = samples.back().time * count / (count - 1);
  const double within = std::fmod(std::max(time, 0.0), period);
  return std::prev(std::ranges::upper_bound(samples, within, {}, &Sample::time))->rtt;
}

LinkTrace parse_link_trace(std::string_view text, std::string_view name) {
  LinkTrace trace;
  std::size_t columns = 0;
  bool had_heading = false;
  const std::string narrow = as_utf8(text);
  for (const TextLine& line : content_lines(narrow)) {
    const auto refuse = [&](std::string_view reason) {
      return InputError(fmt::format("{}:{}: {}", name, line.number, reason));
    };
    const std::vector<std::string_view> cells = first_cells(line.text);
    if (cells.empty()) continue;
    const std::optional<double> sent = number_in(cells.front());
    if (!sent && trace.samples.empty() && !std::exchange(had_heading, true)) continue;
    if (trace.samples.empty()) columns = cells.size();
    const std::optional<double> rtt = number_in(cells.back());
    if (!sent || !rtt || cells.size() < 2 || cells.size() != columns) {
      throw refuse("expected milliseconds, as `sent rtt` or `sent received rtt` on every row");
    }
    if (*rtt < 0 || *rtt > kMaxRttMs) throw refuse("a round trip must be from 0 to 60000 ms");
    trace.samples.push_back({*sent / 1000, *rtt / 1000});
  }
  std::ranges::stable_sort(trace.samples, {}, &LinkTrace::Sample::time);
  if (trace.samples.empty() || trace.samples.front().time == trace.samples.back().time) {
    throw InputError(fmt::format("{}: a trace needs rows for at least two different times", name));
  }
  const double start = trace.samples.front().time;
  for (LinkTrace::Sample& sample : trace.samples) sample.time -= start;
  return trace;
}

LinkTrace load_link_trace(const std::string& path) {
  const std::optional<std::string> text = read_small_file(path, kMaxTraceSize);
  if (!text) throw InputError(fmt::format("{}: no such file", path));
  return parse_link_trace(*text, path);
}

}  // namespace switchback
