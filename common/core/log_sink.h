// The far end of the background log, which formats lines and may wait for standard error.
#pragma once

#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>

#include "common/core/log_output.h"

namespace switchback::log {

inline constexpr const char* kTextPattern = "%Y-%m-%d %H:%M:%S.%e %l: %v";
// Of a program's last words, which as text come without a time or a level.
inline constexpr auto kFailure = spdlog::level::critical;

// Messages are printable already. One thread writes, and any may read the counts.
class Sink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  // `overruns` counts the lines that the queue has dropped.
  Sink(Format format, std::function<std::uint64_t()> overruns);

  std::uint64_t dropped() const { return overruns_() + refused_; }
  std::uint64_t written() const { return written_; }
  std::uint64_t flushes() const { return flushes_; }

 private:
  void sink_it_(const spdlog::details::log_msg& message) override;
  void flush_() override { ++flushes_; }
  std::string line_of(const spdlog::details::log_msg& message);
  bool put(std::string line);

  Format format_;
  std::function<std::uint64_t()> overruns_;
  std::uint64_t admitted_ = 0;  // of the dropped lines, in the log itself
  bool mid_line_ = false;       // after a write that failed halfway
  std::atomic<std::uint64_t> refused_ = 0;
  std::atomic<std::uint64_t> written_ = 0;
  std::atomic<std::uint64_t> flushes_ = 0;
};

}  // namespace switchback::log
