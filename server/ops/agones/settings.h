// What the server's part in an Agones fleet depends on.
#pragma once

#include <cstddef>

namespace switchback {

struct AgonesSettings {
  std::size_t capacity = 0;  // the most players
  double idle_seconds = 60;  // for which an allocated server may be empty; 0 is for ever
};

}  // namespace switchback
