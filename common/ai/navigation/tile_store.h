// Keeps the tiles of a navigation mesh on disk. Another thread reads and writes them, and nothing
// that goes wrong with that is an error.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "common/ai/navigation/nav_agent.h"
#include "common/ai/navigation/nav_geometry.h"
#include "common/core/bytes.h"
#include "common/platform/work_queue.h"

namespace switchback {

using Digest = std::array<std::uint8_t, 16>;

// Of all in a level that a mesh depends on.
Digest digest_of(const Level& level);

class TileStore {
 public:
  // Each mesh has a folder of its own under `root`, named for the level and the agent. It starts to
  // read all that is there. The queue must finish its jobs before this is destroyed.
  TileStore(std::string root, const Digest& level, const NavAgent& agent, WorkQueue& disk);

  // Each tile once. Nothing if it is missing or damaged, or without `waits`, has yet to be read.
  std::optional<Bytes> take(TileIndex tile, bool waits);
  // Unless the disk is far behind.
  void save(TileIndex tile, Bytes data);

 private:
  void read_all();
  std::optional<Bytes> read(TileIndex tile) const;
  void write(TileIndex tile, ByteView data);
  std::string folder() const;
  std::string path_of(TileIndex tile) const;
  Bytes header_for(TileIndex tile, ByteView data) const;

  std::string root_;
  Digest key_;
  WorkQueue& disk_;
  bool writable_ = true;  // of the queue's thread
  std::mutex mutex_;
  std::map<TileIndex, Bytes> untaken_;
};

}  // namespace switchback
