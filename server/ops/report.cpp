#include "server/ops/report.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace switchback {
namespace {

constexpr int kReportFormat = 1;

bool is_finite(const BodyState& body) {
  const Quat& q = body.orientation;
  return is_finite(body.position) && std::isfinite(q.w + q.x + q.y + q.z) &&
         is_finite(body.velocity) && is_finite(body.angular_velocity);
}

bool is_under(const HeightGrid& terrain, const Vec3& point) {
  return terrain.covers(point.xy()) && point.z < terrain.height_at(point.xy());
}

nlohmann::ordered_json describe_races(const MatchRecord& match) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](std::optional<double> time) { return time ? Json(*time) : Json(); };
  Json races = Json::array();
  for (const RaceResult& race : match.races) {
    Json results = Json::array();
    for (const RacerResult& racer : race.racers) {
      results.push_back({{"position", results.size() + 1},
                         {"name", racer.name},
                         {"ai", racer.ai},
                         {"vehicle", number_of(racer.vehicle)},
                         {"laps", racer.laps},
                         {"time_s", or_null(racer.time)},
                         {"best_lap_s", or_null(racer.best_lap)},
                         {"resets", racer.resets}});
    }
    races.push_back({{"number", race.number},
                     {"laps", race.laps},
                     {"complete", race.complete},
                     {"results", results}});
  }
  return races;
}

nlohmann::ordered_json describe_derbies(const MatchRecord& match) {
  using Json = nlohmann::ordered_json;
  const auto causes = enum_names(WreckCause{});
  Json derbies = Json::array();
  for (const DerbyResult& derby : match.derbies) {
    Json results = Json::array();
    for (const DerbyPlace& place : derby.places) {
      results.push_back({{"position", results.size() + 1},
                         {"name", place.name},
                         {"ai", place.ai},
                         {"vehicle", number_of(place.vehicle)},
                         {"damage", place.damage},
                         {"out_at_s", place.out_at ? Json(*place.out_at) : Json()},
                         {"cause", place.cause ? Json(causes[number_of(*place.cause)]) : Json()}});
    }
    derbies.push_back(
        {{"number", derby.number}, {"complete", derby.complete}, {"results", results}});
  }
  return derbies;
}

nlohmann::ordered_json describe_salvages(const MatchRecord& match) {
  auto rounds = nlohmann::ordered_json::array();
  for (const SalvageResult& round : match.salvages) {
    rounds.push_back({{"number", round.number},
                      {"complete", round.complete},
                      {"time_s", round.seconds},
                      {"cargo", round.cargo},
                      {"deliveries_s", round.deliveries},
                      {"searched", round.searched}});
  }
  return rounds;
}

}  // namespace

void Report::add_tick(const World& world, double seconds, bool late) {
  ++ticks_;
  late_ticks_ += late ? 1 : 0;
  tick_ms_.add(seconds * 1000);

  for (const Event& event : world.events()) ++events_[event.type];
  for (const VehicleState& vehicle : world.state().vehicles) {
    if (!is_finite(vehicle.body)) {
      ++non_finite_;
    } else if (is_under(world.level().terrain, vehicle.body.position)) {
      ++under_ground_;
    }
  }
}

void Report::add_match(const MatchRecord& match) {
  matches_.laps += match.laps;
  for (const RaceResult& race : match.races) {
    if (matches_.races.size() == MatchRecord::kMaxRaces) matches_.races.pop_front();
    matches_.races.push_back(race);
  }
  for (const DerbyResult& derby : match.derbies) matches_.add(derby);
  for (const SalvageResult& round : match.salvages) matches_.add(round);
  matches_.deliveries += match.deliveries;
  matches_.revives += match.revives;
}

std::string Report::to_json(const AuthorityStatistics& statistics, const Traffic& traffic,
                            const Overload& overload) const {
  // Scripts may read these whatever the mode, though free driving has none of them.
  nlohmann::ordered_json events{{"wreck", 0},
                                {"revive", matches_.revives},
                                {"lap", matches_.laps},
                                {"delivery", matches_.deliveries}};
  const auto names = enum_names(EventType{});
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto count = events_.find(static_cast<EventType>(i));
    events[std::string(names[i])] = count != events_.end() ? count->second : 0;
  }
  const nlohmann::ordered_json report{
      {"format", kReportFormat},
      {"ticks", ticks_},
      {"late_ticks", late_ticks_},
      {"peak_players", statistics.peak_players},
      {"tick_ms",
       {{"p50", tick_ms_.percentile(0.5)},
        {"p99", tick_ms_.percentile(0.99)},
        {"max", tick_ms_.max()}}},
      {"overload",
       {{"episodes", overload.episodes},
        {"ticks", overload.ticks},
        {"lowest_snapshot_rate", overload.lowest_snapshot_rate}}},
      {"events", events},
      {"invariants", {{"non_finite", non_finite_}, {"under_ground", under_ground_}}},
      {"refused", statistics.refused},
      {"bad_messages", statistics.bad_messages},
      {"input_packets", statistics.input_packets},
      {"snapshots", statistics.snapshots},
      {"full_views", statistics.full_views},
      {"datagrams_sent", traffic.datagrams_sent},
      {"datagrams_received", traffic.datagrams_received},
      {"bytes_sent", traffic.bytes_sent},
      {"bytes_received", traffic.bytes_received},
      {"races", describe_races(matches_)},
      {"derbies", describe_derbies(matches_)},
      {"salvages", describe_salvages(matches_)}};
  return report.dump(2) + "\n";
}

}  // namespace switchback
