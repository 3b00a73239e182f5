#include "client/desktop/session.h"

#include <chrono>
#include <thread>

#include "client/desktop/text/catalog.h"
#include "common/core/log.h"
#include "common/net/secure_transport.h"
#include "proto/messages/messages.h"

namespace switchback::desktop {
namespace {

constexpr double kFarewellSeconds = 0.5;
constexpr double kRefusalSeconds = 3;
constexpr AimLimits kFreeLook{kPi, -kPi / 2, kPi / 2, {1.6, 1}};

}  // namespace

Session::Session(const ClientOptions& options)
    : server_(options.server),
      spectating_(options.replica.spectate),
      transport_(connect(options)),
      replica_(*transport_, options.replica) {
  log::info("connecting to {}", server_);
}

void Session::advance(double now, Keyboard& keyboard, const std::function<void()>& after_tick) {
  for (Input input = next_input(keyboard); replica_.advance(now, input);
       input = next_input(keyboard)) {
    keyboard.advance(input);
    effects_.advance(replica_, subject());
    soundscape_.note_tick(replica_, now);
    after_tick();
  }
  soundscape_.note_server_events(replica_, replica_.take_server_events(), now);
  if (replica_.phase() != noted_phase_) note_phase();
  note_seat(keyboard);
  for (const std::string& refusal : replica_.take_refusals()) {
    log::info("{}", refusal);
    refusal_ = as_sentence(refusal);
    refused_at_ = steady_seconds();
  }
  const auto is_watched = [&](const PlayerView& player) { return player.vehicle == watched_; };
  if (watched_ == kNoVehicle || std::ranges::none_of(replica_.players(), is_watched)) watch_next();
}

void Session::leave() {
  if (ended()) return;
  replica_.leave();
  const double deadline = steady_seconds() + kFarewellSeconds;
  do {
    replica_.advance(steady_seconds(), {});
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  } while (transport_->closing() && steady_seconds() < deadline);
}

std::optional<std::string> Session::refusal() const {
  if (refusal_.empty() || steady_seconds() - refused_at_ > kRefusalSeconds) return std::nullopt;
  return refusal_;
}

void Session::leave_or_enter() {
  if (replica_.seat()) replica_.leave_seat();
  if (post_.role == Role::kFreeCamera) replica_.enter_nearest();
}

const ShownVehicle* Session::vehicle_in_reach(const Vec3& eye) const {
  const ShownVehicle* nearest = nullptr;
  double least = kEnterRange;
  for (const ShownVehicle& vehicle : replica_.vehicles()) {
    const double gap = distance(eye, vehicle.state.body.position) -
                       replica_.world()->outline(vehicle.state.model).radius;
    if (gap > least || free_seats(vehicle) == 0) continue;
    least = gap;
    nearest = &vehicle;
  }
  return nearest;
}

std::size_t Session::free_seats(const ShownVehicle& vehicle) const {
  const std::size_t seats = seats_of(replica_.world()->params(vehicle.state.model)).size();
  const auto taken = std::ranges::count_if(replica_.players(), [&](const PlayerView& player) {
    return player.vehicle == vehicle.state.id && !player.ai;
  });
  return seats - std::min(seats, static_cast<std::size_t>(taken));
}

VehicleId Session::subject() const {
  return replica_.own_vehicle() == kNoVehicle ? watched_ : replica_.own_vehicle();
}

void Session::watch_next() {
  if (replica_.phase() != Phase::kPlaying || !spectating_) return;
  // Unsigned ids wrap, so the least distance upward also finds the first after the last.
  const auto steps_to = [&](VehicleId id) { return number_of(id) - number_of(watched_) - 1; };
  VehicleId next = kNoVehicle;
  for (const PlayerView& player : replica_.players()) {
    if (player.vehicle == kNoVehicle) continue;
    if (next == kNoVehicle || steps_to(player.vehicle) < steps_to(next)) next = player.vehicle;
  }
  if (next != watched_ && next != kNoVehicle) replica_.watch(next);
  watched_ = next;
}

std::unique_ptr<Transport> Session::connect(const ClientOptions& options) {
  const auto trusts = [this, accepted = options.accepted_key](const PublicKey& key) {
    return keyring_.trusts(server_, key, accepted);
  };
  return secure_client(connect_udp(options.connection),
                       {keyring_.identity(), options.password, trusts});
}

Input Session::next_input(const Keyboard& keyboard) const {
  const ShownVehicle* own = replica_.find(replica_.own_vehicle());
  if (replica_.world() == nullptr) return keyboard.input(0, 0);
  return keyboard.input(replica_.world()->tick_seconds(),
                        own == nullptr ? 0 : length(own->state.body.velocity));
}

Post Session::present_post() const {
  const std::optional<SeatView> seat = replica_.seat();
  if (!seat) return {!spectating_ && replica_.camera() ? Role::kFreeCamera : Role::kSpectator};
  const ShownVehicle* own = replica_.find(seat->vehicle);
  return own == nullptr ? post_ : post_of(replica_.world()->params(own->state.model), *seat);
}

void Session::note_seat(Keyboard& keyboard) {
  const Post post = present_post();
  const ShownVehicle* own = replica_.find(replica_.own_vehicle());
  const VehicleId vehicle = own == nullptr ? kNoVehicle : own->state.id;
  if (post == post_ && vehicle == seated_in_) return;
  // A key that is down may mean something else now.
  if (post.role != post_.role && post_.role != Role::kSpectator) keyboard.release_all();
  post_ = post;
  seated_in_ = vehicle;
  if (own == nullptr) {
    keyboard.take_aim({}, kFreeLook);
    if (post.role == Role::kFreeCamera) log::info("flying a free camera");
    return;
  }
  const VehicleParams& params = replica_.world()->params(own->state.model);
  keyboard.take_aim({own->state.turret.yaw, own->state.turret.pitch},
                    params.turret ? aim_limits(*params.turret) : AimLimits{});
  if (const auto seat = replica_.seat()) log::info("seated in {}", describe_seat(params, *seat));
}

void Session::note_phase() {
  noted_phase_ = replica_.phase();
  if (!level_ && replica_.world() != nullptr) {
    level_ = std::make_shared<const Level>(replica_.world()->level());
  }
  if (noted_phase_ == Phase::kLoading) log::info("loading the level and the vehicles");
  if (noted_phase_ == Phase::kPlaying) log::info("playing on level {}", level_->name);
  if (ended()) {
    log::error("{} {}: {}", level_ ? "Disconnected from" : "Could not join", server_,
               replica_.end_reason());
  }
  if (ended() && changed_key()) {
    log::info("if its owner confirms the new key, use --accept-server-key {}",
              to_hex(changed_key()->offered));
  }
}

}  // namespace switchback::desktop
