#include "server/ops/server_outputs.h"

#include <chrono>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "common/core/assert.h"
#include "common/net/port_mapping/status.h"
#include "common/platform/clock.h"
#include "common/platform/log.h"
#include "common/platform/stop_signal.h"
#include "common/program/output_check.h"
#include "common/program/version.h"
#include "common/sim/physics_version.h"
#include "proto/recording/recorder.h"
#include "server/ops/options.h"

namespace switchback {
namespace {

// Of the 2 s that a stop may take, this leaves half a second to the log.
constexpr double kCloseTimeoutOnSignal = 1.4;  // s
constexpr std::chrono::milliseconds kClosingPoll{20};
// Of the trace, which must have every row. Past this, a tick waits for the disk.
constexpr std::size_t kMaxUnwrittenTicks = 600;

std::vector<RecordedDriver> drivers_of(const Authority& authority) {
  std::vector<RecordedDriver> drivers;
  for (const RosterEntry& entry : authority.roster()) {
    if (entry.vehicle != kNoVehicle) drivers.push_back({entry.vehicle, entry.name});
  }
  return drivers;
}

}  // namespace

ServerOutputs::ServerOutputs(const ServerOptions& options, const Authority& authority)
    : options_(options), trace_writer_(kMaxUnwrittenTicks) {
  check_outputs({{"--record", options.record},
                 {"--report", options.report},
                 {"--trace", options.trace},
                 {"--ready-file", options.ready_file, "a ready file", kReadyFileHeading},
                 {"--port-mapping-file", options.port_mapping_file, "a port mapping's file",
                  kPortMappingHeading}});
  if (options.trace)
    trace_file_.emplace(*options.trace, EarlierFile::kKeep, "tick,vehicle,x,y,z\n");
  if (options.record) start_recording(authority);
}

ServerOutputs::~ServerOutputs() = default;

// Throws std::system_error if the file cannot be made.
void ServerOutputs::start_recording(const Authority& authority) {
  const RecordingHeader header{product_version(), physics_version(), authority.world().tick_rate()};
  recorder_ = std::make_unique<Recorder>(*options_.record, header, authority.blobs().front(),
                                         !options_.fast);
  blobs_recorded_ = 1;
  record_new_models(authority);
  recorder_->set_drivers(drivers_of(authority));
  recorder_->add_tick(authority.world().state());
}

void ServerOutputs::record_new_models(const Authority& authority) {
  for (const Bytes& blob : authority.blobs().subspan(blobs_recorded_)) recorder_->add_model(blob);
  blobs_recorded_ = authority.blobs().size();
}

void ServerOutputs::add_tick(const Authority& authority, double seconds, bool late) {
  const World& world = authority.world();
  if (recorder_) {
    record_new_models(authority);
    // As often as the file stores a state.
    if (world.tick() % (world.tick_rate() / 10) == 0) recorder_->set_drivers(drivers_of(authority));
    const TickRecord& tick = authority.last_tick();
    recorder_->add_tick(world.state(), tick.commands, tick.inputs, authority.value_changes());
  }
  count_closed_recordings();
  report_.add_tick(world, seconds, late);
  if (trace_file_) trace(world);
}

void ServerOutputs::trace(const World& world) {
  std::vector<std::pair<VehicleId, Vec3>> rows;
  rows.reserve(world.state().vehicles.size());
  for (const VehicleState& vehicle : world.state().vehicles)
    rows.emplace_back(vehicle.id, vehicle.body.position);
  trace_writer_.post([this, tick = world.tick(), rows = std::move(rows)] {
    for (const auto& [id, position] : rows) trace_file_->add_row({tick, number_of(id)}, position);
  });
}

void ServerOutputs::end_level(const ModeReport& match) {
  report_.add_match(match);
  level_ended_at_ = steady_seconds();
  if (!recorder_) return;
  // One that has failed is counted at once, so that the count never falls.
  const bool counted = recorder_->failed();
  if (counted) ++lost_recordings_;
  const auto finish = [counted](std::unique_ptr<Recorder> recorder) {
    return !recorder->finish() && !counted;
  };
  closing_.push_back(std::async(std::launch::async, finish, std::move(recorder_)));
}

void ServerOutputs::count_closed_recordings() {
  for (std::future<bool>& lost : closing_) {
    if (lost.wait_for(std::chrono::seconds(0)) != std::future_status::ready) continue;
    if (lost.get()) ++lost_recordings_;
  }
  std::erase_if(closing_, [](const std::future<bool>& lost) { return !lost.valid(); });
}

void ServerOutputs::begin_level(const Authority& authority) {
  SB_ASSERT(!recorder_);
  if (!options_.record) return;
  try {
    start_recording(authority);
  } catch (const std::runtime_error& error) {
    log::error("this level is not recorded: {}", error.what());
    ++lost_recordings_;
  }
}

void ServerOutputs::close(const AuthorityStatistics& statistics, const Traffic& traffic,
                          const OverloadStatistics& overload) {
  SB_ASSERT(!recorder_);  // `end_level` has handed it on
  for (count_closed_recordings(); !closing_.empty(); count_closed_recordings()) {
    if (stop_requested() && steady_seconds() - level_ended_at_ > kCloseTimeoutOnSignal) {
      log::error("the recording is cut short: the disk is not taking it");
      ++lost_recordings_;
      break;
    }
    closing_.front().wait_for(kClosingPoll);
  }
  std::exception_ptr failure;  // of one file, which must not cost the other
  try {
    if (options_.report) {
      write_file(*options_.report, report_.to_json(statistics, traffic, overload),
                 EarlierFile::kKeep);
    }
  } catch (const std::runtime_error&) {
    failure = std::current_exception();
  }
  trace_writer_.wait_until_empty();
  if (trace_file_) trace_file_->finish();
  if (failure) std::rethrow_exception(failure);
  if (lost_recordings_ > 0) throw std::runtime_error("the recording is incomplete");
}

std::uint64_t ServerOutputs::recording_errors() const {
  return lost_recordings_ + (recorder_ && recorder_->failed() ? 1 : 0);
}

}  // namespace switchback
