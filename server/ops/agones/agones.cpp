#include "server/ops/agones/agones.h"

#include <atomic>
#include <charconv>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <future>
#include <mutex>
#include <string_view>
#include <thread>

#include "common/core/error.h"
#include "common/core/log.h"
#include "common/net/udp_transport.h"
#include "server/authority/authority.h"
#include "server/ops/agones/health_reporter.h"
#include "server/ops/agones/lifecycle.h"

namespace switchback {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kTimeout{500};
constexpr std::chrono::milliseconds kRoundInterval{100};
constexpr std::chrono::milliseconds kLongestRound{400};  // so that a long list delays no other call
constexpr std::chrono::milliseconds kPlayersInterval{250};
constexpr std::chrono::seconds kFarewellTime{1};

}  // namespace

struct Agones::Parts {
  Parts(std::uint16_t port, const AgonesSettings& settings)
      : sidecar(port, kTimeout), health_sidecar(port, kTimeout), lifecycle(sidecar, settings) {}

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
      const Lifecycle::Observation seen{.ticks = ticks, .players = players};
      lock.unlock();
      const auto end = Clock::now() + kLongestRound;
      lifecycle.advance(steady_seconds(), seen, [&] { return !stopping && Clock::now() < end; });
      idle = lifecycle.idle();
      lock.lock();
      woken.wait_for(lock, kRoundInterval, [&] { return stopping.load(); });
    }
    lock.unlock();
    say_farewell();
  }

  void say_farewell() {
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

  Sidecar sidecar;
  Sidecar health_sidecar;
  Lifecycle lifecycle;

  // The tick's own.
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

Agones::Agones(std::uint16_t sidecar_port, const AgonesSettings& settings)
    : parts_(std::make_unique<Parts>(sidecar_port, settings)) {
  parts_->running = std::async(std::launch::async, &Parts::run, parts_.get());
  parts_->reporting_health = std::async(std::launch::async, &Parts::report_health, parts_.get());
}

Agones::~Agones() {
  stop();
  const auto join = [&](const std::future<void>& thread, Sidecar& sidecar) {
    if (thread.wait_until(parts_->deadline) != std::future_status::ready) sidecar.hang_up();
    thread.wait();
  };
  join(parts_->running, parts_->sidecar);
  join(parts_->reporting_health, parts_->health_sidecar);
}

void Agones::note_tick(const Authority& authority) {
  Parts& parts = *parts_;
  ++parts.ticks;
  const auto now = Clock::now();
  if (now < parts.players_due || parts.finished) return;
  const std::unique_lock lock(parts.mutex, std::try_to_lock);
  if (!lock) return;
  parts.players_due = now + kPlayersInterval;
  parts.players.clear();
  for (const RosterEntry& entry : authority.players()) parts.players.push_back(entry.player);
  // Settled here, so that a player who has only just come is not sent away.
  parts.finished = parts.idle && parts.players.empty();
  if (parts.finished) log::info("stopping: this server is allocated, and has stayed empty");
}

bool Agones::finished() const { return parts_->finished; }

void Agones::stop() {
  const std::lock_guard lock(parts_->mutex);
  if (parts_->stopping) return;
  parts_->deadline = Clock::now() + kFarewellTime;
  parts_->stopping = true;
  parts_->woken.notify_all();
}

std::unique_ptr<Agones> start_agones(const AgonesSettings& settings) {
  const char* const variable = std::getenv("AGONES_SDK_HTTP_PORT");
  if (variable == nullptr || *variable == '\0') return nullptr;
  const std::string_view text = variable;
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), port);
  if (error != std::errc() || end != text.end() || port == 0) {
    throw InputError(
        fmt::format("AGONES_SDK_HTTP_PORT: \"{}\" is not a port from 1 to 65535", printable(text)));
  }
  return std::make_unique<Agones>(port, settings);
}

}  // namespace switchback
