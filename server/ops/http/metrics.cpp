// The page of metrics: the server's, and those of this process.
#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <limits>
#include <utility>

#include "common/platform/clock.h"
#include "common/platform/log_output.h"
#include "common/platform/process.h"
#include "common/program/version.h"
#include "common/sim/physics_version.h"
#include "server/ops/dedicated_server.h"
#include "server/ops/http/http_api.h"

namespace switchback {
namespace {

using prometheus::MetricType;
using Labels = std::vector<prometheus::ClientMetric::Label>;

const double kStartTime = wall_seconds();

struct Sample {
  template <class Number>
  Sample(Number number, Labels names = {})
      : value(static_cast<double>(number)), labels(std::move(names)) {}

  double value;
  Labels labels;
};

class MetricsPage {
 public:
  void counter(const char* name, const char* help, std::initializer_list<Sample> samples) {
    add(name, help, MetricType::Counter, samples);
  }
  void gauge(const char* name, const char* help, std::initializer_list<Sample> samples) {
    add(name, help, MetricType::Gauge, samples);
  }
  void histogram(const char* name, const char* help, const BucketHistogram& values) {
    add(name, help, MetricType::Histogram, {0});
    auto& histogram = families_.back().metric.back().histogram;
    histogram.sample_sum = values.sum;
    for (std::size_t i = 0; i <= values.bounds.size(); ++i) {
      histogram.sample_count += values.counts.at(i);
      histogram.bucket.push_back(
          {histogram.sample_count,
           i < values.bounds.size() ? values.bounds[i] : std::numeric_limits<double>::infinity()});
    }
  }

  std::string text() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  void add(const char* name, const char* help, MetricType type,
           std::initializer_list<Sample> samples) {
    families_.push_back({name, help, type});
    for (const Sample& sample : samples) {
      families_.back().metric.push_back(
          {.label = sample.labels, .counter = {sample.value}, .gauge = {sample.value}});
    }
  }

  std::vector<prometheus::MetricFamily> families_;
};

void add_ticks(MetricsPage& page, const ServerMetrics& now, const AuthoritySettings& settings) {
  page.histogram("switchback_tick_duration_seconds", "Time that a tick took, with its networking.",
                 now.tick_seconds);
  page.counter("switchback_ticks_total", "Ticks run.", {now.counts.ticks});
  page.counter("switchback_late_ticks_total", "Ticks that began a whole tick late.",
               {now.counts.late_ticks});
  page.gauge("switchback_tick_rate_hertz", "Ticks a second, as set.", {settings.tick_rate});
  page.gauge("switchback_snapshot_rate_hertz",
             "Snapshots a second to each client; lower than set under overload.",
             {now.snapshot_rate});
}

void add_game(MetricsPage& page, const ServerMetrics& now, const AuthoritySettings& settings) {
  page.gauge("switchback_match_info", "The level and the mode.",
             {{1, {{"level", now.level}, {"mode", now.mode}}}});
  page.counter("switchback_level_changes_total", "Changes of level.", {now.level_changes});
  page.gauge("switchback_players", "Players, spectators included.",
             {{now.players.playing, {{"state", "playing"}}},
              {now.players.loading, {{"state", "loading"}}},
              {now.players.away, {{"state", "away"}}}});
  page.gauge("switchback_max_players", "Places for players.", {settings.max_players});
  page.gauge("switchback_vehicles", "Vehicles and loose bodies in the world.", {now.vehicles});
  page.counter("switchback_refused_joins_total", "Clients turned away with a reason.",
               {now.statistics.refused});
  page.counter("switchback_broken_invariants_total", "Ticks of one vehicle in an impossible state.",
               {{now.counts.non_finite, {{"invariant", "non_finite"}}},
                {now.counts.under_ground, {{"invariant", "under_ground"}}}});
}

void add_network(MetricsPage& page, const ServerMetrics& now) {
  const Traffic& traffic = now.traffic;
  page.counter("switchback_sent_bytes_total", "UDP bytes sent, with every header.",
               {traffic.bytes_sent});
  page.counter("switchback_received_bytes_total", "UDP bytes received, with every header.",
               {traffic.bytes_received});
  page.counter("switchback_sent_datagrams_total", "Datagrams sent.", {traffic.datagrams_sent});
  page.counter("switchback_received_datagrams_total", "Datagrams received.",
               {traffic.datagrams_received});
  page.counter("switchback_snapshots_total", "Snapshots sent.", {now.statistics.snapshots});
  page.counter("switchback_input_packets_total", "Input packets received.",
               {now.statistics.input_packets});
  page.counter("switchback_missed_inputs_total",
               "Ticks of one client whose input came late or never.",
               {now.statistics.missed_inputs});
  page.histogram("switchback_rtt_seconds",
                 "From a snapshot to its acknowledgment, about once a second for each client.",
                 now.round_trips);
  page.counter("switchback_rejected_packets_total", "Packets rejected, by the check that failed.",
               {{now.rejected_datagrams, {{"cause", "transport"}}},
                {traffic.rejected - now.rejected_datagrams, {{"cause", "session"}}},
                {now.statistics.bad_messages, {{"cause", "message"}}}});
}

void add_errors(MetricsPage& page, const ServerMetrics& now, const Store& store,
                std::uint64_t admin_denials) {
  page.counter("switchback_dropped_log_lines_total", "Lines that the log had no room for.",
               {log::dropped_lines()});
  page.counter("switchback_recording_errors_total", "Recordings that stopped early or never began.",
               {now.recording_errors});
  page.counter("switchback_storage_errors_total", "Writes to the database that failed.",
               {store.failed_writes()});
  page.counter("switchback_admin_denials_total", "Admin requests without the right token.",
               {admin_denials});
}

// What the system does not tell is left out.
void add_process(MetricsPage& page) {
  page.gauge("switchback_build_info", "Versions of the program, its protocol and its physics.",
             {{1,
               {{"version", std::string(product_version())},
                {"protocol", std::to_string(kProtocolVersion)},
                {"physics", std::to_string(physics_version())}}}});
  page.gauge("process_start_time_seconds", "When the process started, since the Unix epoch.",
             {kStartTime});
  page.counter("process_cpu_seconds_total", "User and system time of all threads.",
               {process_cpu_seconds()});
  if (const auto bytes = resident_bytes())
    page.gauge("process_resident_memory_bytes", "Resident memory.", {*bytes});
  if (const auto count = open_file_count())
    page.gauge("process_open_fds", "Open file descriptors.", {*count});
}

}  // namespace

std::string write_metrics(DedicatedServer& server, std::uint64_t admin_denials) {
  const ServerMetrics metrics = server.monitor().metrics();
  const AuthoritySettings& settings = server.options().authority;
  MetricsPage page;
  add_ticks(page, metrics, settings);
  add_game(page, metrics, settings);
  add_network(page, metrics);
  add_errors(page, metrics, server.store(), admin_denials);
  add_process(page);
  return page.text();
}

}  // namespace switchback
