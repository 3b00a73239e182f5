#include "server/ops/run_files.h"

#include <chrono>
#include <stdexcept>
#include <utility>

#include <system_error>
#include "common/core/log.h"
#include "common/core/output_check.h"
#include "common/core/stop_signal.h"
#include "common/net/udp_transport.h"
#include "server/ops/options.h"

namespace switchback {
namespace {

// Of the 2 s that a stop may take, this leaves half a second to the log.
constexpr double kLongestClosingOnSignal = 1.4;  // s
constexpr std::chrono::milliseconds kClosingPoll{20};

}  // namespace

RunFiles::RunFiles(const ServerOptions& options, const Authority& authority) : options_(options) {
  check_outputs({{"--record", options.record},
                 {"--report", options.report},
                 {"--trace", options.trace},
                 {"--ready-file", options.ready_file, "a ready file", kReadyFileHeading}});
  if (options.trace)
    trace_file_.emplace(*options.trace, EarlierFile::kKeep, "tick,vehicle,x,y,z\n");
  if (options.record) {
    recorder_ = std::make_unique<RunRecorder>(*options.record, authority, !options.fast);
  }
}

void RunFiles::add_tick(const World& world, double seconds, bool late) {
  if (recorder_) recorder_->add_tick();
  count_closed_recordings();
  report_.add_tick(world, seconds, late);
  if (!trace_file_) return;
  for (const VehicleState& vehicle : world.state().vehicles) {
    trace_file_->add_row({world.tick(), number_of(vehicle.id)}, vehicle.body.position);
  }
}

void RunFiles::end_level(const MatchRecord& match) {
  report_.add_match(match);
  level_ended_at_ = steady_seconds();
  if (!recorder_) return;
  // One that has failed is counted at once, so that the count never falls.
  const bool counted = recorder_->failed();
  if (counted) ++lost_recordings_;
  const auto finish = [counted](std::unique_ptr<RunRecorder> recorder) {
    return !recorder->finish() && !counted;
  };
  closing_.push_back(std::async(std::launch::async, finish, std::move(recorder_)));
}

void RunFiles::count_closed_recordings() {
  for (std::future<bool>& lost : closing_) {
    if (lost.wait_for(std::chrono::seconds(0)) != std::future_status::ready) continue;
    if (lost.get()) ++lost_recordings_;
  }
  std::erase_if(closing_, [](const std::future<bool>& lost) { return !lost.valid(); });
}

void RunFiles::begin_level(const Authority& authority) {
  if (!options_.record) return;
  try {
    recorder_ = std::make_unique<RunRecorder>(*options_.record, authority, !options_.fast);
  } catch (const std::runtime_error& error) {
    log::error("this level is not recorded: {}", error.what());
    ++lost_recordings_;
  }
}

void RunFiles::close(const AuthorityStatistics& statistics, const Traffic& traffic,
                     const Overload& overload) {
  for (count_closed_recordings(); !closing_.empty(); count_closed_recordings()) {
    if (stop_requested() && steady_seconds() - level_ended_at_ > kLongestClosingOnSignal) {
      log::error("the recording is cut short: the disk is not taking it");
      ++lost_recordings_;
      break;
    }
    closing_.front().wait_for(kClosingPoll);
  }
  std::exception_ptr failure;  // of one file, which must not cost the other
  try {
    if (trace_file_) trace_file_->finish();
  } catch (const std::system_error&) {
    failure = std::current_exception();
  }
  if (options_.report) {
    write_file(*options_.report, report_.to_json(statistics, traffic, overload),
               EarlierFile::kKeep);
  }
  if (failure) std::rethrow_exception(failure);
  if (lost_recordings_ > 0) throw std::runtime_error("the recording is incomplete");
}

std::uint64_t RunFiles::recording_errors() const {
  return lost_recordings_ + (recorder_ && recorder_->failed() ? 1 : 0);
}

}  // namespace switchback
