// The sink of the background log, which formats lines and may wait for standard error.
#pragma once

#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>

#include "common/platform/log_output.h"

namespace switchback::log {

inline constexpr const char* kTextPattern = "%Y-%m-%d %H:%M:%S.%e %l: %v";
// The level of `write_failure`, whose text comes without a time or a level.
inline constexpr auto kFailure = spdlog::level::critical;

// Messages are printable already. One thread writes, and any may read the counts.
class StderrSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  // `overruns` counts the lines that the queue has dropped.
  StderrSink(Format format, std::function<std::uint64_t()> overruns);

  std::uint64_t dropped() const { return overruns_() + refused_; }
  std::uint64_t written() const { return written_; }
  std::uint64_t flushes() const { return flushes_; }

 private:
  void sink_it_(const spdlog::details::log_msg& message) override;
  void flush_() override { ++flushes_; }
  std::string format_line(const spdlog::details::log_msg& message);
  bool write_line(std::string line);

  Format format_;
  std::function<std::uint64_t()> overruns_;
  std::uint64_t drops_reported_ = 0;  // dropped lines that the log itself has told of
  bool mid_line_ = false;             // after a write that failed halfway
  std::atomic<std::uint64_t> refused_ = 0;
  std::atomic<std::uint64_t> written_ = 0;
  std::atomic<std::uint64_t> flushes_ = 0;
};

}  // namespace switchback::log
