#include "server/ops/vehicle_catalog.h"

#include <algorithm>
#include <chrono>
#include <new>
#include <utility>

#include "common/content/vehicle_file.h"
#include "common/core/error.h"
#include "common/platform/file_system.h"
#include "common/platform/log.h"

namespace switchback {
namespace {

constexpr double kPollInterval = 0.1;  // s
constexpr std::size_t kMaxOffers = Rule().max_count;

// Empty for a shipped vehicle.
std::string absolute_path_of(const std::string& vehicle) {
  return vehicle_path(vehicle) ? absolute_path(vehicle) : "";
}

}  // namespace

VehicleCatalog::VehicleCatalog(const std::vector<std::string>& vehicles, const Level& level,
                               std::vector<OfferedVehicle> own)
    : offers_(std::move(own)) {
  vehicles.empty() && offers_.empty() ? add_shipped() : add_named(vehicles);
  for (const ParkedVehicle& parked : level.parked) add_for_level(parked.vehicle);
  for (const RailTraffic& traffic : level.traffic) add_for_level(traffic.vehicle);
  for (const std::string& name : level.mode_vehicles) add_for_level(name);
}

void VehicleCatalog::add_shipped() {
  for (const std::string& name : shipped_vehicles()) {
    OfferedVehicle& offer = offers_.emplace_back(name, load_vehicle(name));
    if (seats_of(offer.params).empty()) offer.availability = Availability::kOnRequest;
  }
  std::ranges::stable_sort(offers_, {}, &OfferedVehicle::availability);
}

// A file that is offered under the same name does not replace the level's vehicle.
void VehicleCatalog::add_for_level(const std::string& vehicle) {
  const auto from_files = std::ranges::count_if(
      files_, [&](const WatchedFile& file) { return offers_[file.offer].name == vehicle; });
  if (std::ranges::count(offers_, vehicle, &OfferedVehicle::name) > from_files) return;
  offers_.push_back(
      {vehicle, load_vehicle(vehicle), Availability::kParkedOnly, absolute_path_of(vehicle)});
}

void VehicleCatalog::add_named(const std::vector<std::string>& vehicles) {
  if (offers_.size() + vehicles.size() > kMaxOffers) {
    throw InputError(fmt::format("--vehicle: a server offers at most {}", kMaxOffers));
  }
  for (const std::string& vehicle : vehicles) {
    const std::string name = short_name(vehicle);
    if (std::ranges::count(offers_, name, &OfferedVehicle::name) > 0) {
      throw InputError(fmt::format("--vehicle: two vehicles are named \"{}\"", name));
    }
    const std::optional<std::string> path = vehicle_path(vehicle);
    if (path) files_.push_back({offers_.size(), *path, {{*path, file_stamp(*path)}}});
    std::vector<std::string> model_files;
    offers_.push_back({name, load_vehicle(vehicle, model_files), Availability::kListed,
                       absolute_path_of(vehicle)});
    if (path) watch(files_.back(), model_files);
  }
}

void VehicleCatalog::reload_changed(Authority& authority, double now) {
  if (polling_.valid()) {
    if (polling_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) return;
    if (const std::optional<Reloaded> reloaded = polling_.get()) {
      const WatchedFile& file = *reloaded->file;
      attempt(file, [&] {
        if (const auto tick = authority.reload(file.offer, reloaded->params))
          log::info("reloaded {}; it takes effect at tick {}", file.path, *tick);
      });
    }
  }
  if (files_.empty() || now < next_poll_) return;
  next_poll_ = now + kPollInterval;
  polling_ = std::async(std::launch::async | std::launch::deferred,
                        log::with_same_sink([this] { return poll_files(); }));
}

std::optional<VehicleCatalog::Reloaded> VehicleCatalog::poll_files() {
  std::optional<Reloaded> reloaded;
  for (WatchedFile& file : files_) {
    // Files are read once they have looked the same twice, so not while an editor is writing one.
    FileStamps stamps = file.loaded;
    for (auto& [path, stamp] : stamps) stamp = file_stamp(path);
    if (std::exchange(file.seen, stamps) != stamps || stamps == file.loaded || reloaded) continue;
    file.loaded = stamps;
    std::vector<std::string> model_files;  // even a load that fails fills it in
    attempt(file, [&] { reloaded = Reloaded{&file, load_vehicle(file.path, model_files)}; });
    watch(file, model_files);
  }
  return reloaded;
}

void VehicleCatalog::attempt(const WatchedFile& file, const std::function<void()>& step) const {
  try {
    step();
  } catch (const std::bad_alloc&) {
    log::warning("keeping the old {}: out of memory", offers_[file.offer].name);
  } catch (const std::exception& error) {
    log::warning("keeping the old {}: {}", offers_[file.offer].name, error.what());
  }
}

std::vector<std::string> VehicleCatalog::refit(Authority& authority) const {
  std::vector<std::string> changed;
  for (std::size_t i = 0; i < offers_.size(); ++i) {
    const OfferedVehicle& offer = offers_[i];
    const bool from_file = offer.availability == Availability::kParkedOnly
                               ? vehicle_path(offer.name).has_value()
                               : std::ranges::count(files_, i, &WatchedFile::offer) > 0;
    if (from_file && authority.reload(i, offer.params)) changed.push_back(offer.name);
  }
  return changed;
}

// A file that was watched before keeps its stamp, so that a change during the load counts.
void VehicleCatalog::watch(WatchedFile& file, const std::vector<std::string>& model_files) {
  FileStamps stamps{{file.path, file.loaded[file.path]}};
  for (const std::string& path : model_files) {
    stamps[path] = file.loaded.contains(path) ? file.loaded[path] : file_stamp(path);
  }
  file.loaded = std::move(stamps);
}

}  // namespace switchback
