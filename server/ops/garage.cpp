#include "server/ops/garage.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "common/content/load.h"
#include "common/core/error.h"
#include "common/core/log.h"

namespace switchback {
namespace {

constexpr double kLookInterval = 0.1;  // s
constexpr std::size_t kMaxOffers = Rule().max_count;

}  // namespace

Garage::Garage(const std::vector<std::string>& vehicles) {
  if (vehicles.size() > kMaxOffers) {
    throw InputError(fmt::format("--vehicle: a server offers at most {}", kMaxOffers));
  }
  for (const std::string& vehicle : vehicles) {
    const std::string name = short_name(vehicle);
    if (std::ranges::count(offers_, name, &OfferedVehicle::name) > 0) {
      throw InputError(fmt::format("--vehicle: two vehicles are named \"{}\"", name));
    }
    if (const auto path = vehicle_path(vehicle)) {
      const Stamp stamp = stamp_of(*path);
      files_.push_back({offers_.size(), *path, stamp, stamp});
    }
    offers_.push_back({name, load_vehicle(vehicle)});
  }
}

void Garage::reload_changed(Authority& authority, double now) {
  if (now < next_look_) return;
  next_look_ = now + kLookInterval;
  for (WatchedFile& file : files_) {
    // A file is read once it has looked the same twice, so not while an editor is writing it.
    const Stamp stamp = stamp_of(file.path);
    if (std::exchange(file.seen, stamp) != stamp || stamp == file.loaded) continue;
    file.loaded = stamp;
    try {
      if (const auto tick = authority.reload(file.offer, load_vehicle(file.path))) {
        log::info("reloaded {}; it takes effect at tick {}", file.path, *tick);
      }
    } catch (const InputError& error) {
      log::warning("keeping the old {}: {}", offers_[file.offer].name, error.what());
    }
  }
}

Garage::Stamp Garage::stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
          status.st_ctim.tv_nsec};
}

}  // namespace switchback
