#include "common/core/log.h"

#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>
#include <chrono>
#include <exception>
#include <memory>
#include <thread>

#include "common/core/log_sink.h"
#include "common/core/stop_signal.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxMessageSize = 4096;
constexpr std::size_t kMaxQueuedLines = 16384;
constexpr std::chrono::seconds kLongestStall{2};
constexpr std::chrono::milliseconds kLongestDrainOnSignal{500};

// The size in bytes of the printable UTF-8 character that `text` starts with, or 0.
std::size_t printable_prefix(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const std::size_t size = 2U + (lead >= 0xe0 ? 1 : 0) + (lead >= 0xf0 ? 1 : 0);
  if (text.size() < size) return 0;
  std::uint32_t code = lead & (0x7fU >> size);
  for (std::size_t i = 1; i < size; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3fU);
  }
  // Below these lie overlong forms and, for two bytes, the C1 controls.
  constexpr std::array<std::uint32_t, 5> kLowest{0, 0, 0xa0, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  const bool breaks_or_reorders =
      (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return code >= kLowest[size] && code <= 0x10ffff && !surrogate && !breaks_or_reorders ? size : 0;
}

struct Outlet {
  std::shared_ptr<spdlog::logger> logger;
  // In the background only.
  std::shared_ptr<spdlog::details::thread_pool> queue;
  std::shared_ptr<log::Sink> sink;
  std::terminate_handler next_terminate = nullptr;
};

// Never destroyed, since that would wait for a thread that may be stuck in a write.
Outlet& outlet() {
  static Outlet* const instance = [] {
    const auto sink = std::make_shared<spdlog::sinks::stderr_sink_mt>();
    sink->set_pattern(log::kTextPattern);
    return new Outlet{std::make_shared<spdlog::logger>("switchback", sink)};
  }();
  return *instance;
}

spdlog::level::level_enum to_spdlog(log::Level level) {
  constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                               spdlog::level::err, spdlog::level::off};
  return kLevels[static_cast<std::size_t>(level)];
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t size = printable_prefix(text);
    if (size > 0) {
      result += text.substr(0, size);
    } else {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return result;
}

void log::set_level(Level level) { outlet().logger->set_level(to_spdlog(level)); }

void log::write(Level level, std::string_view message) {
  spdlog::logger& logger = *outlet().logger;
  if (!logger.should_log(to_spdlog(level))) return;
  std::string line = printable(message.substr(0, kMaxMessageSize));
  if (message.size() > kMaxMessageSize) line += "...";
  logger.log(to_spdlog(level), line);
}

void log::write_in_background(Format format) {
  Outlet& out = outlet();
  out.queue = std::make_shared<spdlog::details::thread_pool>(kMaxQueuedLines, 1);
  out.sink = std::make_shared<Sink>(format, [&out] { return out.queue->overrun_counter(); });
  const auto level = out.logger->level();
  out.logger = std::make_shared<spdlog::async_logger>(
      "switchback", out.sink, out.queue, spdlog::async_overflow_policy::overrun_oldest);
  out.logger->set_level(level);
  out.next_terminate = std::set_terminate([] {
    drain();
    outlet().next_terminate();
  });
}

std::uint64_t log::dropped_lines() { return outlet().sink ? outlet().sink->dropped() : 0; }

void log::write_failure(std::string_view program, std::string_view lines) {
  const std::string text = fmt::format("{}: {}\n", program, lines);
  if (!outlet().sink) {
    std::fputs(text.c_str(), stderr);
    return;
  }
  if (!outlet().logger->should_log(kFailure)) outlet().logger->set_level(kFailure);
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
    outlet().logger->log(kFailure, printable(rest.substr(0, rest.find('\n'))));
  }
}

void log::drain() {
  using Clock = std::chrono::steady_clock;
  const std::shared_ptr<Sink>& sink = outlet().sink;
  if (!sink) return;
  const std::uint64_t flushes = sink->flushes();
  outlet().logger->flush();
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
