#include "server/ops/agones/agones_agent.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <future>
#include <mutex>
#include <thread>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/platform/clock.h"
#include "common/platform/log.h"
#include "server/authority/authority.h"
#include "server/ops/agones/health_reporter.h"
#include "server/ops/agones/lifecycle.h"

namespace switchback {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kSidecarTimeout{500};
constexpr std::chrono::milliseconds kRoundInterval{100};
constexpr std::chrono::milliseconds kMaxRoundTime{400};  // so that a long list delays no other call
constexpr std::chrono::milliseconds kPlayersInterval{250};
constexpr std::chrono::seconds kShutdownTimeout{1};

}  // namespace

struct AgonesAgent::Impl {
  Impl(std::uint16_t port, const AgonesSettings& settings)
      : sidecar(port, kSidecarTimeout),
        health_sidecar(port, kSidecarTimeout),
        lifecycle(sidecar, settings) {}

  void report_health() {
    HealthReporter reporter(health_sidecar);
    while (!stopping) {
      reporter.advance(steady_seconds(), ticks);
      std::unique_lock lock(mutex);
      woken.wait_for(lock, kRoundInterval, [&] { return stopping.load(); });
    }
  }

  void run() {
    std::unique_lock lock(mutex);
    while (!stopping) {
      const AgonesLifecycle::Observation seen{.ticks = ticks, .players = players};
      lock.unlock();
      const auto end = Clock::now() + kMaxRoundTime;
      lifecycle.advance(steady_seconds(), seen, [&] { return !stopping && Clock::now() < end; });
      idle = lifecycle.idle();
      lock.lock();
      woken.wait_for(lock, kRoundInterval, [&] { return stopping.load(); });
    }
    lock.unlock();
    report_shutdown();
  }

  void report_shutdown() {
    while (true) {
      try {
        sidecar.shutdown();
        return log::info("told Agones that this server is shutting down");
      } catch (const std::runtime_error& error) {
        if (Clock::now() + kRoundInterval >= deadline) {
          return log::warning("Agones was not told of the shutdown ({})", error.what());
        }
      }
      std::this_thread::sleep_for(kRoundInterval);
    }
  }

  SidecarClient sidecar;
  SidecarClient health_sidecar;
  AgonesLifecycle lifecycle;

  // Only the tick thread uses these.
  Clock::time_point players_due;
  bool finished = false;

  std::atomic<std::uint64_t> ticks = 0;
  std::atomic<bool> idle = false;
  std::atomic<bool> stopping = false;
  Clock::time_point deadline;  // set before `stopping`
  std::mutex mutex;            // held for no call to the sidecar
  std::condition_variable woken;
  std::vector<std::uint32_t> players;
  std::future<void> running;
  std::future<void> reporting_health;
};

AgonesAgent::AgonesAgent(std::uint16_t sidecar_port, const AgonesSettings& settings)
    : impl_(std::make_unique<Impl>(sidecar_port, settings)) {
  impl_->running = std::async(std::launch::async, &Impl::run, impl_.get());
  impl_->reporting_health = std::async(std::launch::async, &Impl::report_health, impl_.get());
}

AgonesAgent::~AgonesAgent() {
  stop();
  const auto join = [&](const std::future<void>& thread, SidecarClient& sidecar) {
    if (thread.wait_until(impl_->deadline) != std::future_status::ready) sidecar.cancel();
    thread.wait();
  };
  join(impl_->running, impl_->sidecar);
  join(impl_->reporting_health, impl_->health_sidecar);
}

void AgonesAgent::record_tick(const Authority& authority) {
  Impl& impl = *impl_;
  ++impl.ticks;
  const auto now = Clock::now();
  if (now < impl.players_due || impl.finished) return;
  const std::unique_lock lock(impl.mutex, std::try_to_lock);
  if (!lock) return;
  impl.players_due = now + kPlayersInterval;
  impl.players.clear();
  for (const RosterEntry& entry : authority.players()) impl.players.push_back(entry.player);
  // Decided on the tick thread, so that a player who has only just joined is not disconnected.
  impl.finished = impl.idle && impl.players.empty();
  if (impl.finished) log::info("stopping: this server is allocated, and has stayed empty");
}

bool AgonesAgent::finished() const { return impl_->finished; }

void AgonesAgent::stop() {
  const std::lock_guard lock(impl_->mutex);
  if (impl_->stopping) return;
  impl_->deadline = Clock::now() + kShutdownTimeout;
  impl_->stopping = true;
  impl_->woken.notify_all();
}

std::unique_ptr<AgonesAgent> start_agones(const AgonesSettings& settings) {
  const char* const variable = std::getenv("AGONES_SDK_HTTP_PORT");
  if (variable == nullptr || *variable == '\0') return nullptr;
  try {
    const std::int64_t port = parse_number(variable, std::int64_t{1}, std::int64_t{65535});
    return std::make_unique<AgonesAgent>(static_cast<std::uint16_t>(port), settings);
  } catch (const InputError& error) {
    throw InputError(fmt::format("AGONES_SDK_HTTP_PORT: {}", error.what()));
  }
}

}  // namespace switchback
