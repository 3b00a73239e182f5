// The vehicles that a server offers or parks, and the reloading of their files as they change.
#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <future>
#include <map>
#include <optional>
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
  // Call it as often as you like. Files are read on another thread, as a large model takes a while,
  // and one at a time, to bound their memory. Whatever fails is logged, and the old model runs on.
  void reload_changed(Authority& authority, double now);
  // Gives an authority that has the same offers those that this read from files. Returns the names
  // of the ones that changed. Throws InputError at a limit.
  std::vector<std::string> refit(Authority& authority) const;

 private:
  // Inode, size and time of change, or all zeros for a missing file.
  using Stamp = std::array<std::int64_t, 4>;
  using Stamps = std::map<std::string, Stamp>;  // of a vehicle's file and those of its model
  struct Reading {
    std::optional<VehicleParams> params;
    std::exception_ptr failure;
    std::vector<std::string> model_files;
  };
  struct WatchedFile {
    std::size_t offer = 0;
    std::string path;
    Stamps loaded;
    Stamps seen;
    std::future<Reading> reading;
  };

  void add_shipped();
  void add_named(const std::vector<std::string>& vehicles);
  void add_for_level(const std::string& vehicle);
  void tend(WatchedFile& file, Authority& authority);
  static void finish_reload(WatchedFile& file, Authority& authority);
  static Reading read(const std::string& path);
  static void watch(WatchedFile& file, const std::vector<std::string>& model_files);
  static Stamp stamp_of(const std::string& path);

  std::vector<OfferedVehicle> offers_;
  std::vector<WatchedFile> files_;
  double next_look_ = 0;
};

}  // namespace switchback
