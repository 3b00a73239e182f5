#include "common/platform/log.h"

#include <fmt/chrono.h>
#include <spdlog/async_logger.h>
#include <spdlog/details/null_mutex.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <thread>

#include "common/core/assert.h"
#include "common/platform/log_output.h"
#include "common/platform/process.h"
#include "common/platform/stop_signal.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxMessageSize = 4096;
constexpr std::size_t kMaxQueuedLines = 16384;
constexpr std::chrono::seconds kLongestStall{2};
constexpr std::chrono::milliseconds kLongestDrainOnSignal{500};
constexpr const char* kTextPattern = "%Y-%m-%d %H:%M:%S.%e %l: %v";
// The level of `write_failure`, whose text comes without a time or a level.
constexpr auto kFailure = spdlog::level::critical;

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

// Lines end alike on every system.
std::unique_ptr<spdlog::formatter> text_formatter() {
  return std::make_unique<spdlog::pattern_formatter>(kTextPattern, spdlog::pattern_time_type::local,
                                                     "\n");
}

// The sink of the background log, which may wait for standard error. Messages are printable
// already. One thread writes, and any may read the counts.
class StderrSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  // `overruns` counts the lines that the queue has dropped.
  StderrSink(log::Format format, std::function<std::uint64_t()> overruns)
      : format_(format), overruns_(std::move(overruns)) {
    set_formatter(text_formatter());
  }

  std::uint64_t dropped() const { return overruns_() + refused_; }
  std::uint64_t written() const { return written_; }
  std::uint64_t flushes() const { return flushes_; }

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    if (const std::uint64_t count = dropped(); count > drops_reported_) {
      const std::string text =
          fmt::format("dropped {} lines that standard error did not take", count - drops_reported_);
      if (write_line(format_line({message.time, {}, "", spdlog::level::warn, text})))
        drops_reported_ = count;
    }
    ++(write_line(format_line(message)) ? written_ : refused_);
  }

  void flush_() override { ++flushes_; }

  std::string format_line(const spdlog::details::log_msg& message) {
    if (format_ == log::Format::kJson) return json_line(message);
    if (message.level == kFailure) return fmt::format("{}\n", message.payload);
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    return {line.data(), line.size()};
  }

  bool write_line(std::string line) {
    if (mid_line_) line.insert(line.begin(), '\n');
    const std::size_t count = write_to_stderr(line);
    if (count > 0) mid_line_ = line[count - 1] != '\n';
    return count == line.size();
  }

  log::Format format_;
  std::function<std::uint64_t()> overruns_;
  std::uint64_t drops_reported_ = 0;  // dropped lines that the log itself has told of
  bool mid_line_ = false;             // after a write that failed halfway
  std::atomic<std::uint64_t> refused_ = 0;
  std::atomic<std::uint64_t> written_ = 0;
  std::atomic<std::uint64_t> flushes_ = 0;
};

struct LogState {
  std::shared_ptr<spdlog::logger> logger;
  // In the background only.
  std::shared_ptr<spdlog::details::thread_pool> queue;
  std::shared_ptr<StderrSink> sink;
  std::terminate_handler next_terminate = nullptr;
};

// Never destroyed, since that would wait for a thread that may be stuck in a write.
LogState& log_state() {
  static LogState* const instance = [] {
    const auto sink = std::make_shared<spdlog::sinks::stderr_sink_mt>();
    sink->set_formatter(text_formatter());
    return new LogState{std::make_shared<spdlog::logger>("switchback", sink)};
  }();
  return *instance;
}

spdlog::level::level_enum to_spdlog(log::Level level) {
  constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                               spdlog::level::err, spdlog::level::off};
  return kLevels[static_cast<std::size_t>(level)];
}

thread_local const log::Sink* thread_sink = nullptr;

}  // namespace

log::Redirect::Redirect(const Sink* sink) : outer_(std::exchange(thread_sink, sink)) {}
log::Redirect::~Redirect() { thread_sink = outer_; }
const log::Sink* log::Redirect::current() { return thread_sink; }

void log::set_level(Level level) { log_state().logger->set_level(to_spdlog(level)); }

void log::write(Level level, std::string_view message) {
  if (thread_sink == nullptr && !log_state().logger->should_log(to_spdlog(level))) return;
  std::string line = printable(message.substr(0, kMaxMessageSize));
  if (message.size() > kMaxMessageSize) line += "...";
  if (thread_sink != nullptr) return (*thread_sink)(level, line);
  log_state().logger->log(to_spdlog(level), line);
}

void log::write_in_background(Format format) {
  LogState& state = log_state();
  SB_ASSERT(state.sink == nullptr);
  state.queue = std::make_shared<spdlog::details::thread_pool>(kMaxQueuedLines, 1);
  state.sink =
      std::make_shared<StderrSink>(format, [&state] { return state.queue->overrun_counter(); });
  const auto level = state.logger->level();
  state.logger = std::make_shared<spdlog::async_logger>(
      "switchback", state.sink, state.queue, spdlog::async_overflow_policy::overrun_oldest);
  state.logger->set_level(level);
  state.next_terminate = std::set_terminate([] {
    drain();
    log_state().next_terminate();
  });
}

std::uint64_t log::dropped_lines() { return log_state().sink ? log_state().sink->dropped() : 0; }

void log::write_failure(std::string_view program, std::string_view lines) {
  const std::string text = fmt::format("{}: {}\n", program, lines);
  if (!log_state().sink) {
    std::fputs(text.c_str(), stderr);
    return;
  }
  if (!log_state().logger->should_log(kFailure)) log_state().logger->set_level(kFailure);
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
    log_state().logger->log(kFailure, printable(rest.substr(0, rest.find('\n'))));
  }
}

void log::drain() {
  using Clock = std::chrono::steady_clock;
  const std::shared_ptr<StderrSink>& sink = log_state().sink;
  if (!sink) return;
  const std::uint64_t flushes = sink->flushes();
  log_state().logger->flush();
  const Clock::time_point start = Clock::now();
  Clock::time_point last_progress = start;
  for (std::uint64_t written = sink->written(); sink->flushes() == flushes;) {
    const Clock::time_point now = Clock::now();
    if (sink->written() != written) {
      written = sink->written();
      last_progress = now;
    }
    if (now - last_progress > kLongestStall) return;
    if (stop_requested() && now - start > kLongestDrainOnSignal) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace switchback
