#include "server/ops/agones/agones_agent.h"

#include <cstdlib>
#include <thread>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/platform/clock.h"
#include "common/platform/log.h"
#include "server/authority/authority.h"

namespace switchback {

constexpr std::chrono::milliseconds kSidecarTimeout{500};
constexpr std::chrono::milliseconds kRoundInterval{100};
constexpr std::chrono::milliseconds kMaxRoundTime{400};  // so that a long list delays no other call
constexpr std::chrono::milliseconds kPlayersInterval{250};
constexpr std::chrono::seconds kShutdownTimeout{1};

AgonesAgent::AgonesAgent(std::uint16_t sidecar_port, const AgonesSettings& settings)
    : sidecar_(sidecar_port, kSidecarTimeout),
      health_sidecar_(sidecar_port, kSidecarTimeout),
      lifecycle_(sidecar_, settings),
      running_(std::async(std::launch::async, &AgonesAgent::run, this)),
      reporting_health_(std::async(std::launch::async, &AgonesAgent::report_health, this)) {}

AgonesAgent::~AgonesAgent() {
  stop();
  const auto join = [&](const std::future<void>& thread, SidecarClient& sidecar) {
    if (thread.wait_until(deadline_) != std::future_status::ready) sidecar.cancel();
    thread.wait();
  };
  join(running_, sidecar_);
  join(reporting_health_, health_sidecar_);
}

void AgonesAgent::record_tick(const Authority& authority) {
  ++ticks_;
  const auto now = Clock::now();
  if (now < players_due_ || finished_) return;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return;
  players_due_ = now + kPlayersInterval;
  players_.clear();
  for (const RosterEntry& entry : authority.players()) players_.push_back(entry.player);
  // Decided on the tick thread, so that a player who has only just joined is not disconnected.
  finished_ = idle_ && players_.empty();
  if (finished_) log::info("stopping: this server is allocated, and has stayed empty");
}

void AgonesAgent::stop() {
  const std::lock_guard lock(mutex_);
  if (stopping_) return;
  deadline_ = Clock::now() + kShutdownTimeout;
  stopping_ = true;
  wake_.notify_all();
}

void AgonesAgent::report_health() {
  HealthReporter reporter(health_sidecar_);
  while (!stopping_) {
    reporter.advance(steady_seconds(), ticks_);
    std::unique_lock lock(mutex_);
    wake_.wait_for(lock, kRoundInterval, [&] { return stopping_.load(); });
  }
}

void AgonesAgent::run() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const AgonesLifecycle::Observation seen{.ticks = ticks_, .players = players_};
    lock.unlock();
    const auto end = Clock::now() + kMaxRoundTime;
    lifecycle_.advance(steady_seconds(), seen, [&] { return !stopping_ && Clock::now() < end; });
    idle_ = lifecycle_.idle();
    lock.lock();
    wake_.wait_for(lock, kRoundInterval, [&] { return stopping_.load(); });
  }
  lock.unlock();
  report_shutdown();
}

void AgonesAgent::report_shutdown() {
  while (true) {
    try {
      sidecar_.shutdown();
      return log::info("told Agones that this server is shutting down");
    } catch (const std::runtime_error& error) {
      if (Clock::now() + kRoundInterval >= deadline_) {
        return log::warning("Agones was not told of the shutdown ({})", error.what());
      }
    }
    std::this_thread::sleep_for(kRoundInterval);
  }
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
