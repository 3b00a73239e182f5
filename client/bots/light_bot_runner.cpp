#include "client/bots/light_bot_runner.h"

#include <algorithm>
#include <chrono>
#include <deque>
#include <limits>
#include <thread>
#include <utility>

#include "client/bots/light_bot.h"
#include "client/bots/options.h"
#include "client/bots/server_connection.h"
#include "common/net/udp_transport.h"
#include "common/platform/huge_pages.h"
#include "common/platform/log.h"
#include "common/platform/stop_signal.h"

namespace switchback {
namespace {

constexpr std::size_t kBotsPerSocket = 125;
// One bot in this many decodes the other vehicles too, which costs more than all else that it does.
constexpr std::size_t kWholeReaderSpacing = 20;
constexpr std::size_t kMaxJoining = 16;
// A bot sends one input a round at most, so rounds come a little more often than ticks.
constexpr double kRoundInTicks = 0.9;
constexpr double kWarmUpTime = 3;  // s

class LightBotRunner {
 public:
  LightBotRunner(const BotOptions& options, std::span<const std::string> vehicles,
                 BotStatistics& statistics)
      : options_(options),
        vehicles_(vehicles),
        statistics_(statistics),
        // Each has an emulated link to itself.
        per_socket_(options.links.empty() ? kBotsPerSocket : 1),
        random_(options.seed) {}

  void join() {
    run_until([&](double now) {
      // The first fetches the content for all.
      const std::size_t allowed = outcomes() == 0 ? 1 : outcomes() + kMaxJoining;
      while (slots_.size() < std::min(count(), allowed)) add_bot(now);
      return stop_requested() || outcomes() == count();
    });
    log::info("{} of {} bots have joined {}", statistics_.connected, options_.count,
              to_string(options_.server));
  }

  void drive(double end) {
    const auto is_over = [&](double now) {
      return stop_requested() || now >= end || statistics_.dropped == statistics_.connected;
    };
    driving_ = true;
    for (BotSlot& slot : slots_) slot.bot->start_driving();
    const double up_to_speed = steady_seconds() + kWarmUpTime;
    start_measuring();
    run_until([&](double now) { return is_over(now) || now >= up_to_speed; });
    if (!is_over(steady_seconds())) {
      start_measuring();
      log::info("the bots are up to speed");
    }
    run_until(is_over);
    finish_measuring();
  }

  void leave() {
    statistics_.failed += static_cast<int>(count() - outcomes());
    for (BotSlot& slot : slots_) stop(slot);
    const double end = steady_seconds() + kGoodbyeTimeout;
    run_until([&](double now) {
      return now >= end || std::ranges::none_of(slots_, &LightBot::closing, &BotSlot::bot);
    });
  }

 private:
  struct BotSlot {
    std::unique_ptr<LightBot> bot;
    double started = 0;
    bool rejoining = false;  // on a new connection, to a new level
    bool joined = false;
    bool stopped = false;
  };

  std::size_t count() const { return static_cast<std::size_t>(options_.count); }
  std::size_t outcomes() const {
    return static_cast<std::size_t>(statistics_.connected) +
           static_cast<std::size_t>(statistics_.failed);
  }

  double round_interval() const {
    const Welcome* welcome = slots_.empty() ? nullptr : slots_.front().bot->connection().welcome();
    return kRoundInTicks / (welcome != nullptr ? welcome->tick_rate : kDefaultTickRate);
  }

  void add_bot(double now) {
    const std::size_t index = slots_.size();
    const BotProfile profile = profile_of(index, vehicles_, options_);
    if (index % per_socket_ == 0) {
      sockets_.emplace_back(UdpClientOptions{options_.server, profile.link, random_.bits()},
                            per_socket_);
    }
    slots_.push_back({connect(index), now});
  }

  std::unique_ptr<LightBot> connect(std::size_t index) {
    const BotProfile profile = profile_of(index, vehicles_, options_);
    ReplicaSettings settings = options_.replica;
    settings.name = profile.name;
    settings.vehicle = profile.vehicle;
    using Depth = SnapshotReader::Depth;
    auto bot = std::make_unique<LightBot>(
        secure_with_new_key(sockets_[index / per_socket_].connect(), options_), settings,
        random_.bits(), index % kWholeReaderSpacing == 0 ? Depth::kWhole : Depth::kExactPart);
    if (driving_) bot->start_driving();
    return bot;
  }

  // As at the start, one goes ahead to fetch the level, and the rest follow a few at a time.
  void rejoin_in_turn(std::size_t index, double now) {
    BotSlot& slot = slots_[index];
    end_rejoin(slot);
    if (slot.bot->closing() || rejoining_ >= (has_level_ ? kMaxJoining : 1)) return;
    const LightCounts counts = slot.bot->counts();
    slot.bot = connect(index);
    slot.bot->counts() = counts;
    slot.started = now;
    slot.rejoining = true;
    ++rejoining_;
  }

  void end_rejoin(BotSlot& slot) {
    if (std::exchange(slot.rejoining, false)) --rejoining_;
  }

  template <class Done>
  void run_until(const Done& done) {
    for (double start = steady_seconds(); !done(start); start = steady_seconds()) {
      huge_pages_.cover_heap();
      for (std::size_t socket = 0; socket < sockets_.size(); ++socket) {
        const double now = steady_seconds();
        sockets_[socket].receive(now);
        const std::size_t end = std::min(slots_.size(), (socket + 1) * per_socket_);
        for (std::size_t index = socket * per_socket_; index < end; ++index) run(index, now);
        sockets_[socket].flush(now);
      }
      std::this_thread::sleep_for(
          std::chrono::duration<double>(start + round_interval() - steady_seconds()));
    }
  }

  void run(std::size_t index, double now) {
    BotSlot& slot = slots_[index];
    const Connection& connection = slot.bot->connection();
    const bool had_ended = connection.ended();
    slot.bot->run(now);
    if (slot.stopped) return;
    if (connection.end_reason().code == ErrorCode::kLevelChange) {
      if (!had_ended) has_level_ = false;
      rejoin_in_turn(index, now);
      return;
    }
    if (slot.rejoining && slot.bot->has_vehicle()) {
      end_rejoin(slot);
      has_level_ = true;
      if (slot.joined) ++statistics_.joins;
    }
    if (connection.ended() || (!slot.joined && now - slot.started > kJoinTimeout)) {
      log::error("Bot {} {}: {}", index + 1, slot.joined ? "was dropped" : "could not join",
                 connection.ended() ? connection.end_text() : kNoVehicleInTime);
      ++(slot.joined ? statistics_.dropped : statistics_.failed);
      stop(slot);
    } else if (!slot.joined && slot.bot->has_vehicle()) {
      slot.joined = true;
      ++statistics_.connected;
      ++statistics_.joins;
    }
  }

  void stop(BotSlot& slot) {
    end_rejoin(slot);
    slot.bot->leave();
    slot.stopped = true;
  }

  Traffic traffic() const {
    Traffic total;
    for (const SharedSocket& socket : sockets_) {
      const Traffic each = socket.traffic();
      total.bytes_sent += each.bytes_sent;
      total.bytes_received += each.bytes_received;
      total.datagrams_sent += each.datagrams_sent;
      total.datagrams_received += each.datagrams_received;
    }
    return total;
  }

  void start_measuring() {
    since_ = steady_seconds();
    before_ = traffic();
    for (BotSlot& slot : slots_) slot.bot->counts() = {};
  }

  void finish_measuring() {
    const double seconds = steady_seconds() - since_;
    for (BotSlot& slot : slots_) {
      if (slot.joined) statistics_.add_light_bot(slot.bot->counts(), seconds);
    }
    statistics_.add_light_traffic(before_, traffic());
  }

  HugePages huge_pages_;
  const BotOptions& options_;
  std::span<const std::string> vehicles_;
  BotStatistics& statistics_;
  std::size_t per_socket_;
  Random random_;
  std::deque<SharedSocket> sockets_;
  std::deque<BotSlot> slots_;
  bool driving_ = false;
  bool has_level_ = true;  // in the cache, since it last changed
  std::size_t rejoining_ = 0;
  double since_ = 0;
  Traffic before_;
};

}  // namespace

void run_light_bots(const BotOptions& options, std::span<const std::string> vehicles,
                    BotStatistics& statistics) {
  const double start = steady_seconds();
  LightBotRunner runner(options, vehicles, statistics);
  runner.join();
  runner.drive(start + options.seconds.value_or(std::numeric_limits<double>::infinity()));
  runner.leave();
}

}  // namespace switchback
