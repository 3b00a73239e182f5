#include "common/platform/log_sink.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <utility>

#include "common/platform/process.h"

namespace switchback::log {
namespace {

// Printable text is UTF-8 without control characters, which leaves JSON two to escape.
std::string json_line(const spdlog::details::log_msg& message) {
  const auto since_epoch = message.time.time_since_epoch();
  std::string line =
      fmt::format(R"({{"time":"{:%Y-%m-%dT%H:%M:%S}.{:03}Z","level":"{}","message":")",
                  fmt::gmtime(spdlog::log_clock::to_time_t(message.time)),
                  std::chrono::duration_cast<std::chrono::milliseconds>(since_epoch).count() % 1000,
                  spdlog::level::to_string_view(std::min(message.level, spdlog::level::err)));
  for (const char c : message.payload) {
    if (c == '"' || c == '\\') line += '\\';
    line += c;
  }
  return line + "\"}\n";
}

}  // namespace

StderrSink::StderrSink(Format format, std::function<std::uint64_t()> overruns)
    : format_(format), overruns_(std::move(overruns)) {
  set_pattern(kTextPattern);
}

void StderrSink::sink_it_(const spdlog::details::log_msg& message) {
  if (const std::uint64_t count = dropped(); count > drops_reported_) {
    const std::string text =
        fmt::format("dropped {} lines that standard error did not take", count - drops_reported_);
    if (write_line(format_line({message.time, {}, "", spdlog::level::warn, text})))
      drops_reported_ = count;
  }
  ++(write_line(format_line(message)) ? written_ : refused_);
}

std::string StderrSink::format_line(const spdlog::details::log_msg& message) {
  if (format_ == Format::kJson) return json_line(message);
  if (message.level == kFailure) return fmt::format("{}\n", message.payload);
  spdlog::memory_buf_t line;
  formatter_->format(message, line);
  return {line.data(), line.size()};
}

bool StderrSink::write_line(std::string line) {
  if (mid_line_) line.insert(line.begin(), '\n');
  const std::size_t count = write_to_stderr(line);
  if (count > 0) mid_line_ = line[count - 1] != '\n';
  return count == line.size();
}

}  // namespace switchback::log
