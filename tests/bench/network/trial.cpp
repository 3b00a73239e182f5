#include "tests/bench/network/trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "client/bots/mode_orders.h"
#include "client/replica/content_cache.h"
#include "common/content/load.h"
#include "common/core/random.h"
#include "server/modes/match.h"
#include "tests/support/session/session.h"

namespace switchback {
namespace {

constexpr double kNear = 30;          // m
constexpr double kWarmUp = 10;        // s, for bots to join and get up to speed
constexpr double kLongestJoin = 60;   // s
constexpr double kLeastNearTime = 5;  // s
constexpr double kMoving = 1;         // m/s
constexpr double kReach = 6;          // m between centers, within which two may touch
constexpr double kClearTime = 1;      // s
constexpr int kLoneBots = 8;
// In a small field, one long tangle of cars sets the figures of a whole run.
constexpr int kSmallFieldRuns = 4;
constexpr double kPlaneSize = 225;  // m

// 300 m across, with slopes of up to 8% and ±2 cm of roughness on 2 m cells.
Level small_hills() {
  constexpr int kSide = 151;
  Level level{.name = "Hills", .surfaces = {{"asphalt"}}, .terrain = {kSide, kSide, {2, 2}}};
  Random random(1);
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      const double hill = 2 * std::sin(column * 0.08) * std::cos(row * 0.07);
      level.terrain.heights.push_back(static_cast<float>(hill + random.between(-0.02, 0.02)));
    }
  }
  return level;
}

std::shared_ptr<const Level> level_for(Case what) {
  static const auto plane =
      std::make_shared<const Level>(Level{.name = "Plane",
                                          .surfaces = {{"asphalt"}},
                                          .terrain = plane_grid({kPlaneSize, kPlaneSize}, 0)});
  if (is_on_plane(what)) return plane;
  static const auto valley = std::make_shared<const Level>(load_level("valley"));
  static const auto hills = std::make_shared<const Level>(small_hills());
  static const auto stadium = std::make_shared<const Level>(load_level("stadium"));
  if (what == Case::kFootball) return stadium;
  return what == Case::kTraffic || what == Case::kPileUp ? hills : valley;
}

std::vector<OfferedVehicle> vehicles_for(Case what) {
  if (what != Case::kFootball) return {{"sedan", load_vehicle("sedan")}};
  return {{"striker", load_vehicle("striker")}, {"boost-pad", load_vehicle("boost-pad")}};
}

Percentiles percentiles_of(const std::vector<double>& values) {
  return {percentile(values, 0.5), percentile(values, 0.95), percentile(values, 0.99),
          percentile(values, 1)};
}

// What the sessions of one trial add up.
struct TrialTotals {
  void add(const ErrorSample& sample) {
    const bool own = sample.own();
    if (own) speeds += sample.speed;
    if (!own && sample.speed > kMoving) ++moving_sightings;
    if (sample.range > kNear) return;
    (own ? own_errors : near_errors).push_back(sample.error);
    if (!own && sample.teleported) ++near_teleports;
    if (!sample.teleported) (own ? own_moves : near_moves).push_back(sample.corrected_by);
  }

  void add(const ReplicaStatistics& before, const ReplicaStatistics& after, double seconds) {
    const auto added = [&](std::uint64_t ReplicaStatistics::* count) {
      return static_cast<double>(after.*count - before.*count);
    };
    const double to_kbits = 0.008 / seconds;
    result.kbits_down =
        std::max(result.kbits_down, added(&ReplicaStatistics::bytes_down) * to_kbits);
    result.kbits_up = std::max(result.kbits_up, added(&ReplicaStatistics::bytes_up) * to_kbits);
    snapshots += added(&ReplicaStatistics::snapshots);
    updates += added(&ReplicaStatistics::remote_updates);
    update_bits += added(&ReplicaStatistics::remote_update_bits);
    replay_steps += added(&ReplicaStatistics::replay_steps);
    teleports += static_cast<double>(after.corrections.teleported - before.corrections.teleported);
    bot_seconds += seconds;
  }

  Result finish() {
    const auto bot_ticks = static_cast<double>(own_errors.size());
    result.own_error = percentiles_of(own_errors);
    result.near_error = percentiles_of(near_errors);
    result.own_correction = percentiles_of(own_moves);
    result.near_correction = percentiles_of(near_moves);
    result.ball_error = percentiles_of(ball_errors);
    result.clear_error = percentiles_of(clear_errors);
    result.teleport_percent = 100 * teleports / snapshots;
    // As a share of snapshots, like the bot's own: each tick of a near vehicle has this many.
    const double near_snapshots = static_cast<double>(near_errors.size()) * snapshots / bot_ticks;
    result.near_teleport_percent = near_errors.empty() ? 0 : 100 * near_teleports / near_snapshots;
    result.mean_speed = speeds / bot_ticks;
    result.moving_in_view = moving_sightings / bot_ticks;
    result.near_hz = percentile(near_rates, 0);
    result.bytes_per_update = updates > 0 ? update_bits / 8 / updates : 0;
    result.replay_steps_per_second = replay_steps / bot_seconds;
    return result;
  }

  Result result;
  std::vector<double> own_errors, near_errors, own_moves, near_moves, near_rates;
  std::vector<double> ball_errors, clear_errors;
  double speeds = 0, moving_sightings = 0, snapshots = 0, updates = 0, update_bits = 0;
  double replay_steps = 0, teleports = 0, near_teleports = 0, bot_seconds = 0;
};

// Counts the updates that each bot gets of each vehicle while that is near and awake.
class NearUpdates {
 public:
  void record(const Replica& replica) {
    const ShownVehicle* own = replica.find(replica.own_vehicle());
    for (const ShownVehicle& other : replica.vehicles()) {
      if (own == nullptr || &other == own || other.state.asleep) continue;
      if (distance(other.state.body.position, own->state.body.position) > kNear) continue;
      Count& count = counts_[{own->state.id, other.state.id}];
      count.seconds += replica.world()->tick_seconds();
      count.updates += static_cast<double>(
          std::ranges::count(replica.reconciliations(), other.state.id, &Reconciliation::vehicle));
    }
  }

  void add_rates_to(std::vector<double>& rates) const {
    Count brief;  // passes too short to have a rate of their own, taken together
    for (const auto& [pair, count] : counts_) {
      if (count.seconds >= kLeastNearTime) {
        rates.push_back(count.updates / count.seconds);
      } else {
        brief = {brief.seconds + count.seconds, brief.updates + count.updates};
      }
    }
    if (brief.seconds >= kLeastNearTime) rates.push_back(brief.updates / brief.seconds);
  }

 private:
  struct Count {
    double seconds = 0;
    double updates = 0;
  };
  std::map<std::pair<VehicleId, VehicleId>, Count> counts_;
};

class Run {
 public:
  Run(const Trial& trial, std::uint64_t seed, TrialTotals& totals)
      : trial_(trial),
        seed_(seed),
        totals_(totals),
        session_({level_for(trial.what), vehicles_for(trial.what), {}, 0, seed}) {
    if (trial.what == Case::kFootball)
      match_.emplace(session_.authority, MatchSettings{.mode = "football", .seed = seed});
    session_.after_server_tick = [this] {
      if (measuring_) judge();
      if (match_) match_->update();
    };
  }

  void play(RoamBehavior behavior, int bots) {
    std::shared_ptr<ContentCache> cache;
    if (!is_on_plane(trial_.what)) {
      cache = std::make_shared<ContentCache>();
      cache->add(content_hash(session_.authority.blobs()[0]), level_for(trial_.what));
    }
    for (int bot = 0; bot < bots; ++bot) add_bot(Driver(behavior, seed_ * 1000 + bot), cache);
    const double join_seconds =
        session_.run_until([&] { return all_joined(); }, kLongestJoin).value_or(kLongestJoin);
    totals_.result.join_seconds = std::max(totals_.result.join_seconds, join_seconds);
    session_.run(std::max(0.0, kWarmUp - join_seconds));

    std::vector<ReplicaStatistics> before;
    for (const SessionClient& client : session_.clients) before.push_back(client.statistics());
    measuring_ = true;
    session_.run(trial_.seconds);

    auto start = before.begin();
    for (const SessionClient& client : session_.clients) {
      totals_.add(*start++, client.statistics(), trial_.seconds);
      if (client.replica->phase() != Phase::kPlaying) ++totals_.result.dropped;
    }
    near_updates_.add_rates_to(totals_.near_rates);
  }

 private:
  bool all_joined() const {
    return std::ranges::all_of(session_.clients, [](const SessionClient& client) {
      return client.replica->find(client.id()) != nullptr;
    });
  }

  void add_bot(Driver driver, const std::shared_ptr<ContentCache>& cache) {
    SessionClient& client = session_.connect(
        fmt::format("rtt={},jitter=20,loss={}", trial_.link.rtt_ms, trial_.link.loss_percent),
        {.cache = cache, .correction = {.mode = trial_.mode}});
    client.after_tick = [this, driver = std::move(driver),
                         orders = ModeOrders(RoamBehavior::kCruise)](SessionClient& bot) mutable {
      if (measuring_) observe(bot);
      bot.input = match_ ? orders.drive(driver, *bot.replica) : drive_replica(driver, *bot.replica);
    };
  }

  void observe(const SessionClient& bot) {
    probe_.record(*bot.replica);
    near_updates_.record(*bot.replica);
    const ShownVehicle* own = bot.replica->find(bot.id());
    if (match_) return;  // a kickoff holds the cars
    if (own == nullptr || own->state.controls != bot.input) ++totals_.result.delayed_inputs;
  }

  void judge() {
    if (match_) note_contacts();
    for (const ErrorSample& sample : probe_.compare(session_.world())) {
      if (match_) judge_in_match(sample);
      if (!match_ || (!sample.respawned && !is_prop(sample.vehicle))) totals_.add(sample);
    }
    for (const Event& event : session_.world().events()) {
      if (event.type == EventType::kLeftLevel || event.type == EventType::kResetRequested)
        ++totals_.result.respawns;
      if (event.type == EventType::kCollision && event.other != kNoVehicle)
        ++totals_.result.collisions;
      if (event.type == EventType::kPad) ++totals_.result.pads_taken;
    }
  }

  bool is_prop(VehicleId id) const {
    return session_.world().spec(session_.truth(id).model).is_prop;
  }

  // A kickoff, which a client hears of late, counts as a contact.
  void note_contacts() {
    const World& world = session_.world();
    for (const VehicleState& car : world.state().vehicles) {
      const auto is_in_reach = [&](const VehicleState& other) {
        return other.id != car.id && world.spec(other.model).is_solid &&
               distance(other.body.position, car.body.position) < kReach;
      };
      if (session_.authority.is_held(car.id) ||
          std::ranges::any_of(world.state().vehicles, is_in_reach))
        last_contacts_[car.id] = session_.now();
    }
  }

  void judge_in_match(const ErrorSample& sample) {
    const VehicleState& vehicle = session_.truth(sample.vehicle);
    if (session_.world().spec(vehicle.model).shape == BodyShape::kSphere)
      totals_.ball_errors.push_back(sample.error);
    if (sample.own() && session_.now() > last_contacts_[vehicle.id] + kClearTime)
      totals_.clear_errors.push_back(sample.error);
  }

  Trial trial_;
  std::uint64_t seed_;
  TrialTotals& totals_;
  Session session_;
  std::optional<Match> match_;
  std::map<VehicleId, double> last_contacts_;
  ErrorProbe probe_;
  NearUpdates near_updates_;
  bool measuring_ = false;
};

}  // namespace

Result run_trial(const Trial& trial) {
  TrialTotals totals{{trial}};
  switch (trial.what) {
    case Case::kSwerve:
      for (int bot = 0; bot < kLoneBots; ++bot) {
        Run(trial, trial.seed * kLoneBots + bot, totals).play(RoamBehavior::kSwerve, 1);
      }
      break;
    case Case::kRam:
      Run(trial, trial.seed, totals).play(RoamBehavior::kRam, 16);
      break;
    case Case::kPileUp:
    case Case::kPlaneSwerve:
    case Case::kPlaneRam:
    case Case::kPlaneRamLossy:
      for (int run = 0; run < kSmallFieldRuns; ++run) {
        Run(trial, trial.seed * kSmallFieldRuns + run, totals)
            .play(trial.what == Case::kPlaneSwerve ? RoamBehavior::kSwerve : RoamBehavior::kRam,
                  16);
      }
      totals.result.collisions /= kSmallFieldRuns;
      totals.result.respawns /= kSmallFieldRuns;
      break;
    case Case::kCruise:
      Run(trial, trial.seed, totals).play(RoamBehavior::kCruise, 16);
      break;
    case Case::kTraffic:
      Run(trial, trial.seed, totals).play(RoamBehavior::kCruise, 36);
      break;
    case Case::kFootball:
      Run(trial, trial.seed, totals).play(RoamBehavior::kCruise, 6);
      break;
  }
  return totals.finish();
}

}  // namespace switchback
