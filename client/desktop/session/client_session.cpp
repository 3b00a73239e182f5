#include "client/desktop/session/client_session.h"

#include <chrono>
#include <thread>
#include <utility>

#include "client/replica/correction/own_errors.h"
#include "common/core/assert.h"
#include "common/net/secure_transport.h"
#include "common/platform/clock.h"
#include "common/platform/log.h"
#include "proto/messages/messages.h"

namespace switchback::desktop {
namespace {

constexpr double kDisconnectSeconds = 0.5;
constexpr double kRefusalSeconds = 3;

}  // namespace

std::unique_ptr<Transport> connect_by_udp(const ClientOptions& options) {
  return connect_udp(options.connection);
}

ClientSession::ClientSession(const ClientOptions& options, const Connector& connector)
    : server_(options.server),
      spectating_(options.replica.spectate),
      transport_(connect(options, connector)),
      replica_(*transport_, options.replica) {
  log::info("connecting to {}", server_);
}

void ClientSession::advance(double now, InputBuilder& input_builder,
                            const std::function<void()>& after_tick) {
  now_ = now;
  while (true) {
    const Input input = next_input(input_builder);
    if (!replica_.advance(now, input)) break;  // no more ticks are due
    input_builder.commit(input);
    add_own_errors(replica_.reconciliations(), own_errors_);
    effects_.advance(replica_, followed_vehicle());
    soundscape_.on_tick(shown_by(replica_), now);
    soundscape_.on_gauges(hud_values().all<hud::Gauge>());
    after_tick();
  }
  const std::vector<Event> events = replica_.take_server_events();
  soundscape_.on_server_events(replica_, events, now);

  for (const Event& event : events) {
    if (event.type == EventType::kShot || event.type == EventType::kWreck)
      effects_.note(shown_by(replica_), event);
  }
  if (replica_.phase() != last_phase_) on_phase_change();
  update_seat(input_builder);
  for (const Reason& refusal : replica_.take_coded_refusals()) {
    log::info("{}", refusal.text());
    refusal_ = refusal;
    refused_at_ = now;
  }
  if (!spectating_ && !waits_in_wreck() && std::exchange(watched_, kNoVehicle) != kNoVehicle)
    replica_.watch(kNoVehicle);
  const auto is_watched = [&](const PlayerView& player) { return player.vehicle == watched_; };
  if (watched_ == kNoVehicle ? spectating_ : std::ranges::none_of(replica_.players(), is_watched))
    watch_next();
}

void ClientSession::report_camera(const std::optional<Vec3>& free_camera) {
  if (free_camera) replica_.move_camera(*free_camera);
  if (!free_camera && flying_ && watched_ != kNoVehicle) replica_.watch(watched_);
  flying_ = free_camera.has_value();
}

void ClientSession::leave() {
  if (own_errors_.count() > 0) log::info("own error {:.3f} m at p99", own_errors_.percentile(0.99));
  if (ended()) return;
  replica_.leave();
  const double start = steady_seconds();
  do {
    replica_.advance(now_ + steady_seconds() - start, {});
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  } while (transport_->closing() && steady_seconds() - start < kDisconnectSeconds);
}

std::optional<Reason> ClientSession::refusal() const {
  return now_ - refused_at_ <= kRefusalSeconds ? refusal_ : std::nullopt;
}

bool ClientSession::is_locked() const {
  return std::ranges::any_of(replica_.players(), [&](const PlayerView& player) {
    return player.locked && player.vehicle == replica_.own_vehicle();
  });
}

void ClientSession::leave_or_enter() {
  if (replica_.seat()) replica_.leave_seat();
  if (seat_controls_.scheme == ControlScheme::kFreeCamera) replica_.enter_nearest();
}

const ShownVehicle* ClientSession::vehicle_in_reach(const Vec3& eye) const {
  const ShownVehicle* nearest = nullptr;
  double nearest_gap = kEnterRange;
  for (const ShownVehicle& vehicle : replica_.vehicles()) {
    const double gap = distance(eye, vehicle.state.body.position) -
                       replica_.world()->spec(vehicle.state.model).radius;
    if (gap > nearest_gap || free_seats(vehicle) == 0) continue;
    nearest_gap = gap;
    nearest = &vehicle;
  }
  return nearest;
}

std::size_t ClientSession::free_seats(const ShownVehicle& vehicle) const {
  const std::size_t seats = seats_of(replica_.world()->params(vehicle.state.model)).size();
  std::size_t taken = 0;
  for (const PlayerView& player : replica_.players()) {
    if (player.vehicle == vehicle.state.id && !player.ai) taken += player.locked ? seats : 1;
  }
  return seats - std::min(seats, taken);
}

VehicleId ClientSession::followed_vehicle() const {
  return watched_ != kNoVehicle ? watched_ : replica_.own_vehicle();
}

bool ClientSession::waits_in_wreck() const {
  const ShownVehicle* own = replica_.find(replica_.own_vehicle());
  if (own == nullptr || !own->state.is_wrecked()) return false;
  const auto hint =
      HudValues{replica_.values(), replica_.player_id(), own->state.id}.one<hud::WreckHint>();
  return hint && hint->may_watch;
}

HudValues ClientSession::hud_values() const {
  SB_ASSERT(replica_.world() != nullptr);
  return {replica_.values(), replica_.player_id(), followed_vehicle(), replica_.tick(),
          replica_.world()->tick_seconds()};
}

void ClientSession::watch_next() {
  if (replica_.phase() != Phase::kPlaying || !(spectating_ || waits_in_wreck())) return;
  // Unsigned ids wrap, so the least distance upward also finds the first after the last.
  const auto steps_to = [&](VehicleId id) { return number_of(id) - number_of(watched_) - 1; };
  VehicleId next = kNoVehicle;
  for (const PlayerView& player : replica_.players()) {
    if (player.vehicle == kNoVehicle) continue;
    const ShownVehicle* shown = replica_.find(player.vehicle);
    if (!spectating_ && shown != nullptr && shown->state.is_wrecked()) continue;
    if (next == kNoVehicle || steps_to(player.vehicle) < steps_to(next)) next = player.vehicle;
  }
  if (next != watched_ && next != kNoVehicle) replica_.watch(next);
  watched_ = next;
}

std::unique_ptr<Transport> ClientSession::connect(const ClientOptions& options,
                                                  const Connector& connector) {
  const auto trusts = [this, accepted = options.accepted_key,
                       expected = options.expected_key](const PublicKey& key) {
    return expected ? key == *expected : key_store_.trusts(server_, key, accepted);
  };
  return secure_client(connector(options), {key_store_.identity(), options.password, trusts});
}

Input ClientSession::next_input(const InputBuilder& input_builder) const {
  if (replica_.world() == nullptr) return input_builder.build(0, 0);
  const ShownVehicle* own = replica_.find(replica_.own_vehicle());
  return input_builder.build(replica_.world()->tick_seconds(),
                             own == nullptr ? 0 : length(own->state.body.velocity));
}

SeatControls ClientSession::current_seat_controls() const {
  const std::optional<SeatView> seat = replica_.seat();
  if (!seat)
    return {!spectating_ && replica_.camera() ? ControlScheme::kFreeCamera
                                              : ControlScheme::kSpectator};
  const ShownVehicle* own = replica_.find(seat->vehicle);
  if (own == nullptr) return seat_controls_;
  const World& world = *replica_.world();
  return seat_controls_of(world.params(own->state.model), world.spec(own->state.model), *seat);
}

void ClientSession::update_seat(InputBuilder& input_builder) {
  const SeatControls seat_controls = current_seat_controls();
  const ShownVehicle* own = replica_.find(replica_.own_vehicle());
  const VehicleId vehicle = own == nullptr ? kNoVehicle : own->state.id;
  if (seat_controls == seat_controls_ && vehicle == seated_in_) return;
  // A key that is down may mean something else now.
  if (seat_controls.scheme != seat_controls_.scheme &&
      seat_controls_.scheme != ControlScheme::kSpectator)
    input_builder.release_all();
  seat_controls_ = seat_controls;
  input_builder.set_arm_control(seat_controls.controls_arms);
  seated_in_ = vehicle;
  if (own == nullptr) {
    input_builder.set_aim({}, {});
    return;
  }
  const VehicleParams& params = replica_.world()->params(own->state.model);
  input_builder.set_aim({own->state.turret.yaw, own->state.turret.pitch},
                        params.turret ? aim_limits(*params.turret) : AimLimits{});
}

void ClientSession::on_phase_change() {
  last_phase_ = replica_.phase();
  if (replica_.world() != nullptr) level_ = replica_.world()->shared_level();
  if (last_phase_ == Phase::kLoading) log::info("loading the level and the vehicles");
  if (last_phase_ == Phase::kPlaying) log::info("playing on level {}", level_->name);
  if (must_rejoin()) {
    log::info("{}", replica_.end_reason());
  } else if (ended()) {
    log::error("{} {}: {}", level_ ? "Disconnected from" : "Could not join", server_,
               replica_.end_reason());
  }
  if (ended() && changed_key()) {
    log::info("if its owner confirms the new key, use --accept-server-key {}",
              to_hex(changed_key()->offered));
  }
}

}  // namespace switchback::desktop
