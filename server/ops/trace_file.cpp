#include "server/ops/trace_file.h"

#include <fmt/format.h>

#include <iterator>

#include "common/world/world_state.h"

namespace switchback {
namespace {

constexpr std::string_view kTraceHeader = "tick,vehicle,x,y,z\n";
// Every system's page is a multiple of this.
constexpr std::size_t kPageSize = 4096;

}  // namespace

TraceFile::TraceFile(const std::string& path)
    : file_(path, EarlierFile::kKeep), room_(kPageSize - kTraceHeader.size()) {
  file_.write(kTraceHeader);
  file_.publish();
}

void TraceFile::add_tick(const WorldState& state) {
  fmt::memory_buffer row;
  for (const VehicleState& vehicle : state.vehicles) {
    const Vec3& at = vehicle.body.position;
    row.clear();
    fmt::format_to(std::back_inserter(row), "{},{},{:.6f},{:.6f},{:.6f}\n", state.tick,
                   number_of(vehicle.id), at.x, at.y, at.z);
    add_row({row.data(), row.size()});
  }
}

// When a process is killed, Linux may stop its write at any boundary between the file's pages. So
// no row crosses one: the last number of a page gains zeros until the page is full.
void TraceFile::add_row(std::string_view row) {
  if (row.size() > room_) {
    rows_.insert(rows_.size() - 1, room_, '0');
    file_.write(rows_);
    rows_.clear();
    room_ = kPageSize;
  }
  rows_ += row;
  room_ -= row.size();
}

void TraceFile::finish() {
  file_.write(rows_);
  file_.finish();
}

}  // namespace switchback
