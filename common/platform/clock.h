// Real time. Only a program's outermost loop reads it, and passes it down.
#pragma once

#include <chrono>

namespace switchback {

inline double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Since 1970. It jumps when the system's clock is set.
inline double wall_seconds() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace switchback
