#include "client/bots/light_bot.h"

#include <algorithm>
#include <utility>

namespace switchback {

LightBot::LightBot(std::unique_ptr<Transport> transport, const ReplicaSettings& settings,
                   std::uint64_t seed, SnapshotReader::Depth depth)
    : transport_(std::move(transport)),
      connection_(*transport_, settings),
      depth_(depth),
      driver_(seed) {}

void LightBot::run(double now) {
  connection_.poll(now);
  const ContentLoader* content = connection_.content();
  if (content != nullptr && content->complete() && !connection_.ended()) {
    if (!game_) {
      const Welcome& welcome = *connection_.welcome();
      const int rate = welcome.tick_rate;
      game_ = std::make_unique<Game>(Game{rate, TickClock(welcome.tick, now, rate),
                                          SnapshotReader(welcome.tick, rate, depth_),
                                          InputHistory(kMaxRepeatedInputs)});
    }
    Inbox& inbox = connection_.inbox();
    for (const ByteView bytes : inbox.snapshots) read_snapshot(*game_, bytes, now);
    inbox.events.clear();
    // One a call, since packets that share a datagram would spare the server work.
    if (game_->clock.advance(now)) send_input(*game_);
  }
  transport_->flush(now);
}

void LightBot::read_snapshot(Game& game, ByteView bytes, double now) {
  if (game.reader.is_stale(bytes)) return;
  const Snapshot* snapshot = game.reader.read(bytes);
  if (snapshot == nullptr) {
    ++counts_.unreadable;
    return;
  }
  const SnapshotHeader& header = snapshot->header;
  game.acks.add(header.sequence);
  if (header.timing) {
    if (game.clock.is_set()) game.inputs.acknowledge(*header.timing);
    game.clock.observe(*header.timing, now);
  }
  if (counts_.snapshots++ == 0) counts_.first_tick = header.tick;
  counts_.last_tick = header.tick;
  if (depth_ == SnapshotReader::Depth::kWhole) follow_view(*snapshot);
  if (snapshot->exact.vehicles.empty() || snapshot->exact.occupied == kNoVehicle) return;
  const VehicleState& own = snapshot->exact.vehicles.front();
  has_vehicle_ = true;
  counts_.speeds += length(own.body.velocity);
  if (driving_) driver_.observe(own, now);
}

void LightBot::follow_view(const Snapshot& snapshot) {
  for (const VehicleId id : snapshot.removals) in_view_.erase(id);
  for (const Update& update : snapshot.updates) in_view_.insert(update.state.id);
  counts_.updates += snapshot.updates.size();
  counts_.fewest_in_view = std::min(counts_.fewest_in_view.value_or(SIZE_MAX), in_view_.size());
}

void LightBot::send_input(Game& game) {
  const Tick tick = game.clock.tick();
  const bool is_set = game.clock.is_set();
  if (is_set) {
    game.inputs.record(tick,
                       driving_ ? driver_.drive(1.0 / game.tick_rate) : Input{.handbrake = true});
  }
  // An input with no acknowledgment only asks how early it was.
  connection_.send_inputs(game.inputs.packet(tick, is_set ? game.acks : SnapshotAcks()));
  ++counts_.inputs;
}

}  // namespace switchback
