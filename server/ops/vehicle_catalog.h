// The vehicles that a server offers or parks, and the reloading of their files as they change.
#pragma once

#include <functional>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/platform/file_system.h"
#include "server/authority/authority.h"

namespace switchback {

class VehicleCatalog {
 public:
  // Each is a shipped vehicle's name or a path; none means all that are shipped, unless there
  // are `own` ones, which come first. Throws InputError.
  VehicleCatalog(const std::vector<std::string>& vehicles, const Level& level,
                 std::vector<OfferedVehicle> own);

  // As first loaded, with those that are listed first.
  const std::vector<OfferedVehicle>& offers() const { return offers_; }
  // Call it as often as you like. Another thread looks at the files and reads them, one at a time
  // to bound their memory. Whatever fails is logged, and the old model runs on.
  void reload_changed(Authority& authority, double now);
  // Passes the vehicles that were read from files to an authority that has the same offers. Returns
  // the names of the ones that changed. Throws InputError at a limit.
  std::vector<std::string> refit(Authority& authority) const;

 private:
  // By path, of a vehicle's file and those of its model.
  using FileStamps = std::map<std::string, FileStamp>;
  struct WatchedFile {
    std::size_t offer = 0;
    std::string path;
    FileStamps loaded;
    FileStamps seen;
  };
  struct Reloaded {
    const WatchedFile* file = nullptr;
    VehicleParams params;
  };

  void add_shipped();
  void add_named(const std::vector<std::string>& vehicles);
  void add_for_level(const std::string& vehicle);
  // The first file that has changed and is good. It runs on the other thread.
  std::optional<Reloaded> poll_files();
  // Runs a step of a reload, and logs why if it fails.
  void attempt(const WatchedFile& file, const std::function<void()>& step) const;
  static void watch(WatchedFile& file, const std::vector<std::string>& model_files);

  std::vector<OfferedVehicle> offers_;
  std::vector<WatchedFile> files_;
  double next_poll_ = 0;
  std::future<std::optional<Reloaded>> polling_;  // which alone uses the files' stamps
};

}  // namespace switchback
