#include "common/net/port_mapping/port_mapper.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "common/platform/clock.h"
#include "common/platform/log.h"

namespace switchback {
namespace {

using MappingState = PortMappingStatus::State;

PortMapper::Gateways standard_gateways(std::uint16_t port) {
  PortMapper::Gateways gateways;
  gateways.push_back(make_nat_pmp_gateway(port));
  gateways.push_back(make_upnp_gateway(port));
  return gateways;
}

// The gateway that succeeds moves to the front, where it is the first to renew and to remove.
Gateway::Lease map_by_any(PortMapper::Gateways& gateways, const std::stop_token& stop) {
  Gateway::Lease best{MappingState::kAsking};
  for (std::unique_ptr<Gateway>& gateway : gateways) {
    if (stop.stop_requested()) break;
    const Gateway::Lease lease = gateway->map(stop);
    if (lease.state > best.state) best = lease;
    if (lease.state != MappingState::kOpen) continue;
    std::swap(gateway, gateways.front());
    break;
  }
  return best;
}

}  // namespace

struct PortMapper::Shared {
  void keep_mapped(Gateways& gateways);

  const std::uint16_t port;
  const PortMapperTimes times;
  std::stop_source stop;
  std::mutex mutex;
  std::condition_variable changed;
  PortMappingStatus status{MappingState::kAsking, {0, port}};
  double answer_due = steady_seconds() + times.timeout;
  std::optional<double> leave_at;  // when the reporter gives up waiting for the removal
};

void PortMapper::Shared::keep_mapped(Gateways& gateways) {
  while (!stop.stop_requested()) {
    const Gateway::Lease lease = map_by_any(gateways, stop.get_token());
    const double pause = lease.state == MappingState::kOpen ? lease.seconds / 2 : times.retry;
    std::unique_lock lock(mutex);
    if (leave_at) break;
    status = {lease.state, lease.address};
    answer_due = steady_seconds() + pause + times.timeout;
    changed.notify_all();
    changed.wait_for(lock, std::chrono::duration<double>(pause),
                     [&] { return leave_at.has_value(); });
  }
  bool removed = false;
  for (const std::unique_ptr<Gateway>& gateway : gateways) removed = gateway->unmap() || removed;
  const std::scoped_lock lock(mutex);
  if (removed) status.state = MappingState::kClosed;
  leave_at = steady_seconds();
  changed.notify_all();
}

PortMapper::PortMapper(std::uint16_t port, Report report)
    : PortMapper(port, std::move(report), standard_gateways(port), {}) {}

PortMapper::PortMapper(std::uint16_t port, Report report, Gateways gateways, PortMapperTimes times)
    : shared_(new Shared{port, times}),
      reporter_(
          log::with_same_sink([this, report = std::move(report)] { report_changes(report); })) {
  std::thread([shared = shared_, gateways = std::move(gateways)]() mutable {
    shared->keep_mapped(gateways);
  }).detach();
}

PortMapper::~PortMapper() { stop(); }

void PortMapper::stop() {
  const std::scoped_lock lock(shared_->mutex);
  if (shared_->stop.request_stop()) shared_->leave_at = steady_seconds() + shared_->times.unmap;
  shared_->changed.notify_all();
}

void PortMapper::report_changes(const Report& report) const {
  Shared& shared = *shared_;
  std::optional<PortMappingStatus> reported;
  std::unique_lock lock(shared.mutex);
  while (true) {
    const double now = steady_seconds();
    if (!shared.leave_at && now >= shared.answer_due) {
      shared.status = {MappingState::kNoRouter, {0, shared.port}};
      shared.answer_due = now + shared.times.timeout;
    }
    if (reported != shared.status) {
      reported = shared.status;
      lock.unlock();
      report(*reported);
      lock.lock();
    } else if (const double wait = shared.leave_at.value_or(shared.answer_due) - now; wait > 0) {
      shared.changed.wait_for(lock, std::chrono::duration<double>(wait));
    } else {
      break;
    }
  }
  const bool still_open = shared.status.state == MappingState::kOpen;
  lock.unlock();
  if (still_open)
    log::warning("the router has not closed the port, which stays open until its lease ends");
}

}  // namespace switchback
