#pragma once

#include "common/sim/union_find.h"

namespace switchback {

struct Groups : UnionFind {
  std::size_t leader(std::size_t index) { return root(index); }
};

}  // namespace switchback
