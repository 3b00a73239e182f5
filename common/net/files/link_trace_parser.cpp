#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/net/link_spec.h"
#include "common/platform/input_file.h"
#include "common/text/text_decoder.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxTraceSize = std::size_t{64} << 20;
constexpr std::size_t kMaxTraceRows = 7'000'000;
constexpr std::size_t kLongestTraceRow = std::size_t{256} << 10;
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

class TraceReader {
 public:
  explicit TraceReader(std::string_view name) : name_(name) {}

  LinkTrace read(std::string_view text) {
    // The shortest row, with its line end, has four bytes.
    trace_.samples.reserve(std::min(text.size() / 4 + 1, kMaxTraceRows));
    for (; !text.empty(); ++line_) {
      // One line at a time, since a list of them all can take twelve times the memory of the text.
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(text.size(), line.size() + 1));
      if (line.size() > kLongestTraceRow) {
        refuse(fmt::format("the row is over the limit of {} KiB", kLongestTraceRow >> 10));
      }
      for (const TextLine& content : content_lines(line)) read_row(cells_of(content.text));
    }
    std::vector<LinkTrace::Sample>& samples = trace_.samples;
    std::ranges::sort(samples, {}, &LinkTrace::Sample::time);
    if (samples.empty() || samples.front().time == samples.back().time) {
      throw InputError(
          fmt::format("{}: a trace needs rows for at least two different times", name_));
    }
    const double start = samples.front().time;
    for (LinkTrace::Sample& sample : samples) sample.time -= start;
    return std::move(trace_);
  }

 private:
  void read_row(const Cells& cells) {
    if (cells.empty()) return;
    if (trace_.samples.empty() &&
        std::ranges::none_of(cells, [](auto cell) { return !!number_in(cell); })) {
      if (!columns_) columns_ = columns_named(cells);
      is_trace_ = columns_.has_value();
      return;
    }
    const Columns used = columns_.value_or(Columns{.rtt = cells.size() > 2 ? 2U : 1U});
    columns_ = used;
    const double rtt = milliseconds_in(cells, used.rtt);
    if (rtt < 0 || rtt > kMaxRttMs) refuse("a round trip is from 0 to 60000 ms");
    if (trace_.samples.size() == kMaxTraceRows) {
      refuse(fmt::format("takes the trace past its limit of {} rows", kMaxTraceRows));
    }
    trace_.samples.push_back({milliseconds_in(cells, used.sent) / 1000, rtt / 1000});
    is_trace_ = is_trace_ || trace_.samples.size() >= 2;
  }

  double milliseconds_in(const Cells& cells, std::size_t column) const {
    const std::string_view cell = column < cells.size() ? cells[column] : "";
    if (const std::optional<double> number = number_in(cell)) return *number;
    refuse(
        fmt::format("column {} needs a plain number of milliseconds{}", column + 1,
                    is_trace_ ? fmt::format(", not \"{}\"", printable(cell.substr(0, 40))) : ""));
  }

  [[noreturn]] void refuse(std::string_view reason) const {
    throw InputError(fmt::format("{}:{}: {}", name_, line_, reason));
  }

  std::string_view name_;
  std::size_t line_ = 1;
  std::optional<Columns> columns_;
  // Shown by a heading or two sound rows. Until then it may be any file, and is not quoted.
  bool is_trace_ = false;
  LinkTrace trace_;
};

}  // namespace

LinkTrace parse_link_trace(std::string_view text, std::string_view name) {
  return TraceReader(name).read(decode_text(text, name));
}

LinkTrace load_link_trace(const std::string& path) {
  std::optional<std::string> text = read_file_if_exists(path, kMaxTraceSize);
  if (!text) throw InputError(fmt::format("{}: no such file", path));
  text = decode_text(*text, path);
  return TraceReader(path).read(*text);
}

}  // namespace switchback
