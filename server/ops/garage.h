// The vehicles that a server offers or parks, and the reloading of their files as they change.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "server/authority/authority.h"

namespace switchback {

class Garage {
 public:
  // Each is a shipped vehicle's name or a path; none means all that are shipped. Throws InputError.
  Garage(const std::vector<std::string>& vehicles, const Level& level);

  // As first loaded, with those that are listed first.
  const std::vector<OfferedVehicle>& offers() const { return offers_; }
  // Call it as often as you like. A file that does not load is logged, and its old model runs on.
  void reload_changed(Authority& authority, double now);

 private:
  // Inode, size and time of change, or all zeros for a missing file.
  using Stamp = std::array<std::int64_t, 4>;
  struct WatchedFile {
    std::size_t offer = 0;
    std::string path;
    Stamp loaded{};
    Stamp seen{};
  };

  void add_shipped();
  void add_named(const std::vector<std::string>& vehicles);
  void add_parked(const Level& level);
  static Stamp stamp_of(const std::string& path);

  std::vector<OfferedVehicle> offers_;
  std::vector<WatchedFile> files_;
  double next_look_ = 0;
};

}  // namespace switchback
