// Keeps the tiles of a navigation mesh on disk. Nothing that goes wrong with that is an error.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "common/ai/navigation/nav_agent.h"
#include "common/ai/navigation/nav_geometry.h"
#include "common/core/bytes.h"

namespace switchback {

using Digest = std::array<std::uint8_t, 16>;

// Of all in a level that a mesh depends on.
Digest digest_of(const Level& level);

class TileStore {
 public:
  // Each mesh has a folder of its own under `root`, named for the level and the agent.
  TileStore(std::string root, const Digest& level, const NavAgent& agent);

  // Nothing if it is missing or damaged.
  std::optional<Bytes> load(TileIndex tile) const;
  void save(TileIndex tile, ByteView data);

 private:
  std::string path_of(TileIndex tile) const;
  Bytes header_for(TileIndex tile, ByteView data) const;

  std::string root_;
  Digest key_;
  bool writable_ = true;
};

}  // namespace switchback
