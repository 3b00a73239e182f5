#include "common/platform/log.h"

#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>
#include <chrono>
#include <exception>
#include <memory>
#include <thread>

#include "common/core/assert.h"
#include "common/platform/log_sink.h"
#include "common/platform/stop_signal.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxMessageSize = 4096;
constexpr std::size_t kMaxQueuedLines = 16384;
constexpr std::chrono::seconds kLongestStall{2};
constexpr std::chrono::milliseconds kLongestDrainOnSignal{500};

struct LogState {
  std::shared_ptr<spdlog::logger> logger;
  // In the background only.
  std::shared_ptr<spdlog::details::thread_pool> queue;
  std::shared_ptr<log::StderrSink> sink;
  std::terminate_handler next_terminate = nullptr;
};

// Never destroyed, since that would wait for a thread that may be stuck in a write.
LogState& log_state() {
  static LogState* const instance = [] {
    const auto sink = std::make_shared<spdlog::sinks::stderr_sink_mt>();
    sink->set_pattern(log::kTextPattern);
    return new LogState{std::make_shared<spdlog::logger>("switchback", sink)};
  }();
  return *instance;
}

spdlog::level::level_enum to_spdlog(log::Level level) {
  constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                               spdlog::level::err, spdlog::level::off};
  return kLevels[static_cast<std::size_t>(level)];
}

}  // namespace

void log::set_level(Level level) { log_state().logger->set_level(to_spdlog(level)); }

void log::write(Level level, std::string_view message) {
  spdlog::logger& logger = *log_state().logger;
  if (!logger.should_log(to_spdlog(level))) return;
  std::string line = printable(message.substr(0, kMaxMessageSize));
  if (message.size() > kMaxMessageSize) line += "...";
  logger.log(to_spdlog(level), line);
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
