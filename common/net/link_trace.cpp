#include "common/net/link_trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "common/core/error.h"
#include "common/core/log.h"
#include "common/net/small_file.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxTraceSize = std::size_t{64} << 20;
constexpr double kMaxRttMs = 60'000;

using Cells = std::vector<std::string_view>;

Cells cells_of(std::string_view line) {
  // Semicolons and tabs win over commas, since files with those may have decimal commas.
  char gap = ' ';
  for (const char candidate : {',', '\t', ';'}) {
    if (line.find(candidate) != std::string_view::npos) gap = candidate;
  }
  Cells cells;
  while (!line.empty()) {
    std::string_view cell = line.substr(0, line.find(gap));
    line.remove_prefix(std::min(line.size(), cell.size() + 1));
    cell.remove_prefix(std::min(cell.size(), cell.find_first_not_of(' ')));
    cell = cell.substr(0, cell.find_last_not_of(' ') + 1);
    // Half of a quoted cell keeps its quote, so that "1,250" is an error and not two numbers.
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
      cell = cell.substr(1, cell.size() - 2);
    }
    if (!cell.empty() || (gap != ' ' && !cells.empty())) cells.push_back(cell);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

struct Columns {
  std::size_t sent = 0;
  std::size_t rtt = 1;
};

std::optional<Columns> columns_named(const Cells& heading) {
  std::optional<std::size_t> sent;
  std::optional<std::size_t> rtt;
  for (std::size_t i = 0; i < heading.size(); ++i) {
    std::string name(heading[i]);
    for (char& letter : name) letter = static_cast<char>(letter | 0x20);  // ASCII to lowercase
    const auto has = [&](std::string_view word) { return name.find(word) != std::string::npos; };
    if (has("rtt") || has("delay") || has("latency")) {
      rtt = rtt.value_or(i);
    } else if (has("sent") || has("time")) {
      sent = sent.value_or(i);
    }
  }
  return sent && rtt ? std::optional(Columns{*sent, *rtt}) : std::nullopt;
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

// `where` is the file and the line.
double milliseconds_in(const Cells& cells, std::size_t column, const std::string& where) {
  const std::string_view cell = column < cells.size() ? cells[column] : "";
  if (const std::optional<double> number = number_in(cell)) return *number;
  throw InputError(fmt::format("{}: column {} needs a plain number of milliseconds, not \"{}\"",
                               where, column + 1, printable(cell.substr(0, 40))));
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
  std::optional<Columns> columns;
  const std::string narrow = as_utf8(text);
  for (const TextLine& line : content_lines(narrow)) {
    const Cells cells = cells_of(line.text);
    if (cells.empty()) continue;
    if (trace.samples.empty() &&
        std::ranges::none_of(cells, [](auto cell) { return !!number_in(cell); })) {
      if (!columns) columns = columns_named(cells);
      continue;
    }
    const Columns used = columns.value_or(Columns{.rtt = cells.size() > 2 ? 2U : 1U});
    columns = used;
    const std::string where = fmt::format("{}:{}", name, line.number);
    const double rtt = milliseconds_in(cells, used.rtt, where);
    if (rtt < 0 || rtt > kMaxRttMs)
      throw InputError(where + ": a round trip is from 0 to 60000 ms");
    trace.samples.push_back({milliseconds_in(cells, used.sent, where) / 1000, rtt / 1000});
  }
  std::ranges::sort(trace.samples, {}, &LinkTrace::Sample::time);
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
