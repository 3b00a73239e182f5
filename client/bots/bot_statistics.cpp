#include "client/bots/bot_statistics.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "client/bots/light_bot.h"

namespace switchback {
namespace {

constexpr int kReportFormat = 1;
constexpr double kNearRange = 30;  // m

void write_trace(TraceFile& file, const Replica& replica) {
  for (const ShownVehicle& vehicle : replica.vehicles()) {
    file.add_row({replica.tick(), number_of(replica.own_vehicle()), number_of(vehicle.state.id)},
                 vehicle.state.body.position);
  }
}

nlohmann::ordered_json json_of(const Histogram& errors) {
  return {{"p50", errors.percentile(0.5)},
          {"p95", errors.percentile(0.95)},
          {"p99", errors.percentile(0.99)},
          {"max", errors.max()},
          {"ticks", errors.count()}};
}

double ratio(double total, double count) { return count > 0 ? total / count : 0; }

nlohmann::ordered_json counts_of(const BotStatistics& statistics) {
  return {{"format", kReportFormat},      {"connected", statistics.connected},
          {"failed", statistics.failed},  {"dropped", statistics.dropped},
          {"joins", statistics.joins},    {"vanished", statistics.vanished},
          {"retries", statistics.retries}};
}

nlohmann::ordered_json figures_of(const PlayTotals& from, const PlayTotals& to,
                                  const PositionErrors& errors) {
  const double seconds = to.seconds - from.seconds;
  return {{"corrections",
           {{"ignored", to.corrections.ignored - from.corrections.ignored},
            {"blended", to.corrections.blended - from.corrections.blended},
            {"teleported", to.corrections.teleported - from.corrections.teleported},
            {"drawn", to.corrections.drawn - from.corrections.drawn}}},
          {"own_error_m", json_of(errors.own)},
          {"near_error_m", json_of(errors.near)},
          {"kbits_down", ratio((to.bytes_down - from.bytes_down) * 8 / 1000, seconds)},
          {"kbits_up", ratio((to.bytes_up - from.bytes_up) * 8 / 1000, seconds)},
          {"mean_speed_mps",
           ratio(to.speeds - from.speeds, static_cast<double>(to.ticks - from.ticks))}};
}

}  // namespace

void BotStatistics::add_tick(const Replica& replica, bool is_new) {
  for (const Reconciliation& result : replica.reconciliations()) {
    if (result.respawned) continue;
    if (!result.own && result.range >= kNearRange) continue;
    // Counting updates alone would leave out the worst ticks: those for which none came.
    for (int tick = 0; tick < result.ticks; ++tick) {
      for (PositionErrors* each : {&errors, &recent_errors}) {
        (result.own ? each->own : each->near).add(result.error);
      }
    }
  }
  const ShownVehicle* own = replica.find(replica.own_vehicle());
  if (own == nullptr) return;
  ++play.ticks;
  play.speeds += length(own->state.body.velocity);
  if (trace && is_new) write_trace(*trace, replica);
}

void BotStatistics::add_play(const ConnectionTotals& from, const ConnectionTotals& to) {
  play.corrections.ignored += to.corrections.ignored - from.corrections.ignored;
  play.corrections.blended += to.corrections.blended - from.corrections.blended;
  play.corrections.teleported += to.corrections.teleported - from.corrections.teleported;
  play.corrections.drawn += to.corrections.drawn - from.corrections.drawn;
  play.seconds += to.time - from.time;
  play.bytes_down += static_cast<double>(to.traffic.bytes_received - from.traffic.bytes_received);
  play.bytes_up += static_cast<double>(to.traffic.bytes_sent - from.traffic.bytes_sent);
}

void BotStatistics::add_light_bot(const LightCounts& counts, double duration) {
  LightBotTotals& sum = light ? *light : light.emplace();
  const auto snapshots = static_cast<double>(counts.snapshots);
  play.seconds += duration;
  play.ticks += counts.snapshots;
  play.speeds += counts.speeds;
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

void BotStatistics::add_light_traffic(const Traffic& from, const Traffic& to) {
  LightBotTotals& sum = light ? *light : light.emplace();
  play.bytes_down = static_cast<double>(to.bytes_received - from.bytes_received);
  play.bytes_up = static_cast<double>(to.bytes_sent - from.bytes_sent);
  sum.datagrams_down = static_cast<double>(to.datagrams_received - from.datagrams_received);
  sum.datagrams_up = static_cast<double>(to.datagrams_sent - from.datagrams_sent);
  sum.datagrams_sent_in_all = to.datagrams_sent;
}

std::string BotStatistics::to_json() const {
  nlohmann::ordered_json report = counts_of(*this);
  report.update(figures_of({}, play, errors));
  const double seconds = play.seconds;
  if (light) {
    report["light"] = {
        {"inputs_hz", ratio(light->inputs, seconds)},
        {"snapshots_hz", ratio(static_cast<double>(play.ticks), seconds)},
        {"fewest_snapshots_hz", light->fewest_snapshots_hz.value_or(0)},
        {"server_ticks_hz", ratio(light->server_ticks, seconds)},
        {"datagrams_up_hz", ratio(light->datagrams_up, seconds)},
        {"datagrams_down_hz", ratio(light->datagrams_down, seconds)},
        {"datagrams_sent_in_all", light->datagrams_sent_in_all},
        {"unreadable", light->unreadable},
        {"fewest_in_view", light->fewest_in_view.value_or(0)},
        {"updates_per_snapshot", ratio(light->updates, light->snapshots_read_whole)}};
  } else {
    report["ticks_hz"] = ratio(static_cast<double>(play.ticks), seconds);
  }
  return report.dump(2) + "\n";
}

std::string BotStatistics::to_progress_line(const BotCounts& bots_now,
                                            const PlayTotals& before) const {
  nlohmann::ordered_json line = counts_of(*this);
  line.update({{"time", bots_now.time},
               {"playing", bots_now.playing},
               {"rejoining", bots_now.rejoining},
               {"oldest_connection_s", bots_now.oldest_connection}});
  line.update(figures_of(before, play, recent_errors));
  line["ticks_hz"] =
      ratio(static_cast<double>(play.ticks - before.ticks), play.seconds - before.seconds);
  return line.dump() + "\n";
}

}  // namespace switchback
