#include "server/ops/run.h"

#include <utility>

#include "common/core/log.h"
#include "common/net/udp_transport.h"
#include "proto/messages/rejoin.h"
#include "server/ops/banning.h"
#include "server/ops/credentials.h"
#include "server/ops/store/lap_keeping.h"

namespace switchback {

Run::Run(const ServerOptions& options)
    : options_(options),
      store_(open_store(options)),
      port_(
          options, load_credentials(options, *store_), [this] { return status(); },
          [this](PeerId peer) { return authority().has_player(peer); }),
      governor_(options.authority.tick_rate, options.authority.snapshot_rate) {}

std::unique_ptr<Playfield> Run::load(const PlayfieldPlan& plan) {
  return std::make_unique<Playfield>(port_.transport(), options_, plan);
}

void Run::begin(std::unique_ptr<Playfield> first) {
  field_ = std::move(first);
  authority().set_gate(gate_of(*store_));
  board_.emplace(options_, authority(), field_->match().opponents());
  files_.emplace(options_, authority());
}

void Run::tick(double now, bool late) {
  queue_.run_all();
  enforce_bans();
  field_->garage().reload_changed(authority(), now);
  field_->match().update();
  keep_best_laps(*store_, authority(), field_->match().record());
  authority().tick(now);
  board_->note_arrivals();
  files_->add_tick(authority().world(), steady_seconds() - now, late);

  const double seconds = steady_seconds() - now;
  if (!options_.fast) governor_.add_tick(seconds);
  authority().limit_snapshot_rate(governor_.snapshot_rate());
  take_readings(seconds, late);
  monitor_.note_tick(readings_, now + seconds);
}

void Run::end() {
  monitor_.note_stop();
  queue_.close();
  field_->match().end();
  authority().dismiss_all("the server has shut down");
  files_->end_level(field_->match().record());
  port_.see_off();
  files_->close(authority().statistics(), port_.transport().traffic(), governor_.overload());
  log::info("stopped at tick {}", authority().world().tick());
}

std::unique_ptr<Playfield> Run::move_to(std::unique_ptr<Playfield> next) {
  field_->match().end();
  authority().dismiss_all(std::string(kLevelChangeReason));
  files_->end_level(field_->match().record());
  next->authority().follow(authority());
  std::swap(field_, next);
  board_.emplace(options_, authority(), field_->match().opponents());
  files_->begin_level(authority());
  ++readings_.level_changes;
  log::info("the level is {} after tick {}", authority().world().level().name,
            authority().world().tick());
  return next;
}

void Run::enforce_bans() {
  const std::uint64_t revision = store_->bans_revision();
  if (std::exchange(bans_revision_, revision) != revision) authority().enforce_gate();
}

ServerStatus Run::status() const {
  ServerStatus status = board_.value().status();
  status.info.mode = name_of(field_->plan().mode);
  return status;
}

void Run::take_readings(double seconds, bool late) {
  const World& world = authority().world();
  readings_.level = world.level().name;
  readings_.mode = field_->plan().mode;
  ++readings_.ticks;
  readings_.late_ticks += late ? 1 : 0;
  readings_.tick_seconds.add(seconds);
  for (const double round_trip : authority().round_trips()) readings_.round_trips.add(round_trip);
  readings_.players = authority().attendance();
  readings_.vehicles = world.state().vehicles.size();
  readings_.snapshot_rate = governor_.snapshot_rate();
  readings_.statistics = authority().statistics();
  readings_.traffic = port_.transport().traffic();
  readings_.rejected_datagrams = port_.rejected_datagrams();
  readings_.non_finite = files_->report().non_finite();
  readings_.under_ground = files_->report().under_ground();
  readings_.recording_errors = files_->recording_errors();
}

}  // namespace switchback
