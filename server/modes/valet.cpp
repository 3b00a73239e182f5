#include "server/modes/valet.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "common/ai/navigation/go_to.h"
#include "server/authority/authority.h"
#include "server/modes/mode.h"
#include "server/modes/sketching.h"

namespace switchback {
namespace {

// Meters from the player, beyond the vehicle's radius. What is left of kEnterRange is for height.
constexpr double kStopShort = 3;
constexpr double kNearEnough = 8;
static_assert(kNearEnough < kEnterRange);

// A player who has moved this far is planned for again, though not more often than this.
constexpr double kRedirectDistance = 2;  // m
constexpr double kRedirectSeconds = 1;
// After a failure, a vehicle does not set off unasked until its player is somewhere else.
constexpr double kRetryDistance = 30;

struct Errand {
  VehicleId vehicle = kNoVehicle;
  GoTo order;
  Tick directed_at = 0;
  bool called = false;
};

// What is kept about a player for as long as it is out of its vehicle.
struct Charge {
  std::optional<Errand> errand;
  std::optional<Vec2> failed_at;
};

}  // namespace

struct Valet::Parts {
  Authority& authority;
  const World& world;
  std::shared_ptr<const Atlas> atlas;
  double stray_distance;
  Navigation navigation;
  std::map<std::uint32_t, Charge> charges;

  Destination beside(const Walker& walker) const {
    const double radius = world.outline(world.find(walker.vehicle)->model).radius;
    return {.at = walker.at.xy(),
            .height = walker.at.z,
            .within = radius + kNearEnough,
            .stop_short = radius + kStopShort};
  }

  const char* objection(const Walker& walker, bool racing) const {
    if (racing) return "it is in a race";
    if (walker.has_riders) return "someone is in it";
    return world.find(walker.vehicle)->tow.tug != kNoVehicle ? "it is being towed" : nullptr;
  }

  bool has_strayed(const Walker& walker, const Charge& charge) const {
    const Vec2 at = walker.at.xy();
    return stray_distance > 0 &&
           length(at - world.find(walker.vehicle)->body.position.xy()) >
               std::max(stray_distance, beside(walker).within) &&
           (!charge.failed_at || length(at - *charge.failed_at) > kRetryDistance);
  }

  void end_errand(Charge& charge) {
    if (charge.errand) authority.park(charge.errand->vehicle);
    charge.errand.reset();
  }

  void give_up(const Walker& walker, Charge& charge, const std::string& reason) {
    if (walker.calling || (charge.errand && charge.errand->called)) {
      authority.refuse(walker.player, "your vehicle cannot come: " + reason);
    }
    end_errand(charge);
  }

  void serve(const Walker& walker, Charge& charge, bool racing) {
    if (charge.errand && charge.errand->vehicle != walker.vehicle) end_errand(charge);
    if (const char* reason = objection(walker, racing)) return give_up(walker, charge, reason);
    if (!charge.errand) {
      if (!walker.calling && !has_strayed(walker, charge)) return;
      const Driver driver(walker.player, atlas, {.may_reset = false});
      charge = {Errand{walker.vehicle, GoTo(navigation, driver, beside(walker)), world.tick()}};
    }
    Errand& errand = *charge.errand;
    errand.called = errand.called || walker.calling;
    const bool moved = length(walker.at.xy() - errand.order.destination().at) > kRedirectDistance;
    const double waited = static_cast<double>(world.tick() - errand.directed_at);
    if (moved && waited * world.tick_seconds() >= kRedirectSeconds) {
      errand.order.redirect(beside(walker));
      errand.directed_at = world.tick();
    }
    authority.drive(walker.vehicle, errand.order.drive(world, walker.vehicle));
    // How a journey ended says nothing of where the player has gone since.
    if (moved) return;
    if (errand.order.stage() == GoTo::Stage::kArrived) return end_errand(charge);
    if (errand.order.stage() != GoTo::Stage::kFailed) return;
    charge.failed_at = walker.at.xy();
    give_up(walker, charge, errand.order.failure());
  }
};

Valet::Valet(Authority& authority, std::shared_ptr<const Atlas> atlas,
             const ValetSettings& settings)
    : parts_(new Parts{authority, authority.world(), std::move(atlas), settings.stray_distance,
                       Navigation(authority.world().level(), settings.cache_folder)}) {}

Valet::~Valet() = default;

void Valet::list(std::vector<DriverAtWork>& drivers) const {
  for (const auto& [player, charge] : parts_->charges) {
    if (charge.errand && charge.errand->order.stage() == GoTo::Stage::kUnderWay) {
      drivers.push_back({charge.errand->vehicle, &charge.errand->order.driver()});
    }
  }
}

void Valet::update(const Mode& mode) {
  std::vector<Walker> walkers = parts_->authority.take_walkers();
  for (auto charge = parts_->charges.begin(); charge != parts_->charges.end();) {
    if (std::ranges::binary_search(walkers, charge->first, {}, &Walker::player)) {
      ++charge;
    } else {
      parts_->end_errand(charge->second);
      charge = parts_->charges.erase(charge);
    }
  }
  if (walkers.empty()) return;
  // Whoever comes first gets the tick's ration of planning, so they take turns.
  std::ranges::rotate(walkers, walkers.begin() + parts_->world.tick() % std::ssize(walkers));
  for (const Walker& walker : walkers) {
    parts_->serve(walker, parts_->charges[walker.player], mode.claims(walker.vehicle));
  }
}

}  // namespace switchback
