#include "common/core/log_sink.h"

#include <fmt/chrono.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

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

Sink::Sink(Format format, std::function<std::uint64_t()> overruns)
    : format_(format), overruns_(std::move(overruns)) {
  set_pattern(kTextPattern);
}

void Sink::sink_it_(const spdlog::details::log_msg& message) {
  if (const std::uint64_t count = dropped(); count > admitted_) {
    const std::string text =
        fmt::format("dropped {} lines that standard error did not take", count - admitted_);
    if (put(line_of({message.time, {}, "", spdlog::level::warn, text}))) admitted_ = count;
  }
  ++(put(line_of(message)) ? written_ : refused_);
}

std::string Sink::line_of(const spdlog::details::log_msg& message) {
  if (format_ == Format::kJson) return json_line(message);
  if (message.level == kFailure) return fmt::format("{}\n", message.payload);
  spdlog::memory_buf_t line;
  formatter_->format(message, line);
  return {line.data(), line.size()};
}

// Not through stdio, whose lock a blocked write would hold as the program exits.
bool Sink::put(std::string line) {
  if (mid_line_) line.insert(line.begin(), '\n');
  for (std::size_t done = 0; done < line.size();) {
    const ssize_t count = ::write(STDERR_FILENO, line.data() + done, line.size() - done);
    if (count > 0) {
      done += static_cast<std::size_t>(count);
      mid_line_ = line[done - 1] != '\n';
    } else if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
      pollfd room{STDERR_FILENO, POLLOUT, 0};
      poll(&room, 1, -1);
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace switchback::log
