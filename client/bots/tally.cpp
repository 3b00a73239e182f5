#include "client/bots/tally.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <nlohmann/json.hpp>

#include "client/bots/light_bot.h"

namespace switchback {
namespace {

constexpr int kReportFormat = 1;
constexpr double kNearRange = 30;  // m

void write_trace(ReportFile& file, const Replica& replica) {
  fmt::memory_buffer rows;
  for (const ShownVehicle& vehicle : replica.vehicles()) {
    const Vec3& at = vehicle.state.body.position;
    fmt::format_to(std::back_inserter(rows), "{},{},{},{:.6f},{:.6f},{:.6f}\n", replica.tick(),
                   number_of(replica.own_vehicle()), number_of(vehicle.state.id), at.x, at.y, at.z);
  }
  file.write({rows.data(), rows.size()});
}

nlohmann::ordered_json json_of(const Histogram& errors) {
  return {{"p50", errors.percentile(0.5)},
          {"p95", errors.percentile(0.95)},
          {"p99", errors.percentile(0.99)},
          {"max", errors.max()},
          {"ticks", errors.count()}};
}

double ratio(double total, double count) { return count > 0 ? total / count : 0; }

}  // namespace

void Tally::start_trace(const std::string& path) {
  trace.emplace(path).write("tick,viewer,vehicle,x,y,z\n");
}

void Tally::add_tick(const Replica& replica, bool is_new) {
  for (const Reconciliation& result : replica.reconciliations()) {
    if (result.respawned) continue;
    if (!result.own && result.range >= kNearRange) continue;
    // Counting updates alone would leave out the worst ticks: those for which none came.
    for (int tick = 0; tick < result.ticks; ++tick)
      (result.own ? own_error : near_error).add(result.error);
  }
  const ShownVehicle* own = replica.find(replica.own_vehicle());
  if (own == nullptr) return;
  ++ticks;
  speeds += length(own->state.body.velocity);
  if (trace && is_new) write_trace(*trace, replica);
}

void Tally::add_visit(const Replica& replica, double duration, const Traffic& from,
                      const Traffic& to) {
  const CorrectionCounts& counts = replica.statistics().corrections;
  corrections.ignored += counts.ignored;
  corrections.blended += counts.blended;
  corrections.teleported += counts.teleported;
  corrections.drawn += counts.drawn;
  seconds += duration;
  bytes_down += static_cast<double>(to.bytes_received - from.bytes_received);
  bytes_up += static_cast<double>(to.bytes_sent - from.bytes_sent);
}

void Tally::add_light_bot(const LightCounts& counts, double duration) {
  LightTally& sum = light ? *light : light.emplace();
  const auto snapshots = static_cast<double>(counts.snapshots);
  seconds += duration;
  ticks += counts.snapshots;
  speeds += counts.speeds;
  sum.inputs += static_cast<double>(counts.inputs);
  sum.server_ticks += static_cast<double>(counts.last_tick - counts.first_tick);
  sum.unreadable += counts.unreadable;
  sum.fewest_snapshots_hz =
      std::min(sum.fewest_snapshots_hz.value_or(INFINITY), ratio(snapshots, duration));
  if (!counts.fewest_in_view) return;
  sum.updates += static_cast<double>(counts.updates);
  sum.snapshots_read_whole += snapshots;
  sum.fewest_in_view = std::min(sum.fewest_in_view.value_or(SIZE_MAX), *counts.fewest_in_view);
}

void Tally::add_light_traffic(const Traffic& from, const Traffic& to) {
  LightTally& sum = light ? *light : light.emplace();
  bytes_down = static_cast<double>(to.bytes_received - from.bytes_received);
  bytes_up = static_cast<double>(to.bytes_sent - from.bytes_sent);
  sum.datagrams_down = static_cast<double>(to.datagrams_received - from.datagrams_received);
  sum.datagrams_up = static_cast<double>(to.datagrams_sent - from.datagrams_sent);
  sum.datagrams_sent_in_all = to.datagrams_sent;
}

std::string Tally::to_json() const {
  nlohmann::ordered_json report{{"format", kReportFormat},
                                {"connected", connected},
                                {"failed", failed},
                                {"dropped", dropped},
                                {"joins", joins},
                                {"corrections",
                                 {{"ignored", corrections.ignored},
                                  {"blended", corrections.blended},
                                  {"teleported", corrections.teleported},
                                  {"drawn", corrections.drawn}}},
                                {"own_error_m", json_of(own_error)},
                                {"near_error_m", json_of(near_error)},
                                {"kbits_down", ratio(bytes_down * 8 / 1000, seconds)},
                                {"kbits_up", ratio(bytes_up * 8 / 1000, seconds)},
                                {"mean_speed_mps", ratio(speeds, static_cast<double>(ticks))}};
  if (light) {
    report["light"] = {
        {"inputs_hz", ratio(light->inputs, seconds)},
        {"snapshots_hz", ratio(static_cast<double>(ticks), seconds)},
        {"fewest_snapshots_hz", light->fewest_snapshots_hz.value_or(0)},
        {"server_ticks_hz", ratio(light->server_ticks, seconds)},
        {"datagrams_up_hz", ratio(light->datagrams_up, seconds)},
        {"datagrams_down_hz", ratio(light->datagrams_down, seconds)},
        {"datagrams_sent_in_all", light->datagrams_sent_in_all},
        {"unreadable", light->unreadable},
        {"fewest_in_view", light->fewest_in_view.value_or(0)},
        {"updates_per_snapshot", ratio(light->updates, light->snapshots_read_whole)}};
  } else {
    report["ticks_hz"] = ratio(static_cast<double>(ticks), seconds);
  }
  return report.dump(2) + "\n";
}

}  // namespace switchback
