#include "server/ops/run_files.h"

#include <fmt/format.h>

#include <chrono>
#include <filesystem>
#include <iterator>
#include <stdexcept>
#include <utility>

#include "common/core/log.h"
#include "common/core/stop_signal.h"
#include "common/net/udp_transport.h"
#include "server/ops/options.h"

namespace switchback {
namespace {

// Of the 2 s that a stop may take, this leaves half a second to the log.
constexpr double kLongestClosingOnSignal = 1.4;  // s
constexpr std::chrono::milliseconds kClosingPoll{20};

void write_trace(ReportFile& file, const WorldState& state) {
  fmt::memory_buffer rows;
  for (const VehicleState& vehicle : state.vehicles) {
    const Vec3& at = vehicle.body.position;
    fmt::format_to(std::back_inserter(rows), "{},{},{:.6f},{:.6f},{:.6f}\n", state.tick,
                   number_of(vehicle.id), at.x, at.y, at.z);
  }
  file.write({rows.data(), rows.size()});
}

// Such as run-2.rec for run.rec.
std::string numbered(std::filesystem::path path, int number) {
  return path.replace_filename(
      fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string()));
}

}  // namespace

RunFiles::RunFiles(const ServerOptions& options, const Authority& authority)
    : options_(options), report_file_(options.report), trace_file_(options.trace) {
  if (trace_file_) trace_file_->write("tick,vehicle,x,y,z\n");
  if (options.record) {
    recorder_ = std::make_unique<RunRecorder>(*options.record, authority, !options.fast);
  }
}

void RunFiles::add_tick(const World& world, double seconds, bool late) {
  if (recorder_) recorder_->add_tick();
  count_closed_recordings();
  report_.add_tick(world, seconds, late);
  if (trace_file_) write_trace(*trace_file_, world.state());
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
  const std::string path = numbered(*options_.record, ++levels_);
  try {
    recorder_ = std::make_unique<RunRecorder>(path, authority, !options_.fast);
    log::info("recording to {}", path);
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
  if (report_file_) {
    report_file_->write(report_.to_json(statistics, traffic, overload));
    report_file_->close();
  }
  if (trace_file_) trace_file_->close();
  if (lost_recordings_ > 0) throw std::runtime_error("the recording is incomplete");
}

std::uint64_t RunFiles::recording_errors() const {
  return lost_recordings_ + (recorder_ && recorder_->failed() ? 1 : 0);
}

}  // namespace switchback
