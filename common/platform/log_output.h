// How a server's log reaches standard error: from a thread of its own, as text or as JSON.
#pragma once

#include <cstdint>
#include <string_view>

namespace switchback::log {

enum class Format : std::uint8_t { kText, kJson };

// From now on, logging only queues a line, and drops the oldest when the queue is full. Call it
// once, before there are other threads.
void write_in_background(Format format);

// Those that the queue had no room for, or that standard error refused. Safe on any thread.
std::uint64_t dropped_lines();

// Says why a program fails, at any level. `lines` are printable.
void write_failure(std::string_view program, std::string_view lines);

// Waits until the queue is written. It gives up when standard error has taken nothing for 2 s, or
// after 0.5 s if a stop signal has come.
void drain();

}  // namespace switchback::log
