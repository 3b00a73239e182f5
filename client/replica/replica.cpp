#include "client/replica/replica.h"

#include <optional>
#include <utility>

#include "client/replica/connection/tick_clock.h"
#include "client/replica/correction/corrector.h"
#include "client/replica/correction/presenter.h"
#include "client/replica/prediction/predictor.h"
#include "client/replica/prediction/reported_states.h"
#include "client/replica/prediction/selection.h"
#include "common/core/assert.h"
#include "proto/values/value_coding.h"

namespace switchback {

// What exists once the content has arrived.
struct Replica::LoadedGame {
  const ReplicaSettings& settings;
  ReplicaStatistics& statistics;
  World world;
  TickClock clock;
  SnapshotReader reader;
  ReplicatedVehicles vehicles{world};
  Predictor predictor{world, vehicles, settings, statistics};
  ReportedStates reported{history_span(world)};
  Corrector corrector{world, vehicles, settings, statistics};
  Presenter presenter{world, vehicles, settings};

  SnapshotAcks acks;
  bool told_simulates_all = false;
  // Of the last snapshot.
  double snapshot_time = 0;
  VehicleId focus = kNoVehicle;
  std::optional<Vec3> camera;

  SelectionContext selection_context() {
    const ReplicatedVehicle* focused = vehicles.find(focus);
    return {settings, world.tick_rate(), predictor.tick(), history_span(world),
            focused != nullptr ? focused->samples.back().state.body
                               : BodyState{.position = camera.value_or(Vec3())}};
  }
};

Replica::Replica(Transport& transport, ReplicaSettings settings)
    : transport_(transport), settings_(std::move(settings)) {}

Replica::~Replica() = default;

// The path of one input: `Predictor::step` applies it at once, and `send_input` sends it with a
// hash of the result. On the server it waits in an `InputQueue` until `Authority::tick` runs the
// step of its tick. That step's snapshot comes back through `read_snapshot` as a sample. If the
// sample differs from what was predicted, `update_targets` replays the inputs since, and
// `correct_predictions` moves the vehicle on screen toward the result.
bool Replica::advance(double now, const Input& input) {
  if (is_paused()) paused_time_ += now - now_;
  now_ = now;
  receive();
  if (!tick_is_due()) {
    transport_.flush(now);
    return false;
  }

  LoadedGame& game = *game_;
  game.predictor.inputs().record(tick() + 1,
                                 without_aids(input, connection_.welcome()->forbidden_aids));
  game.vehicles.find_groups();
  if (!settings_.light) choose_simulated(game.vehicles, game.selection_context());
  game.predictor.update_targets();
  game.predictor.step();
  send_input();
  game.corrector.correct_predictions();
  game.presenter.update(tick());
  game.corrector.measure_errors(tick(), own_vehicle());
  return true;
}

void Replica::receive() {
  connection_.poll(now_);
  meter_.count_traffic(transport_.traffic(), now_);
  const ContentLoader* content = connection_.content();
  if (content == nullptr || connection_.ended()) return;
  if (!welcome_time_) welcome_time_ = play_time();
  if (!content->complete()) return;
  if (!game_) {
    const Welcome& welcome = *connection_.welcome();
    const int rate = welcome.tick_rate;
    game_ = std::make_unique<LoadedGame>(settings_, statistics_, World(content->level(), rate),
                                         TickClock(welcome.tick, *welcome_time_, rate),
                                         SnapshotReader(welcome.tick, rate));
  }

  World& world = game_->world;
  for (const auto& model : content->models().subspan(world.model_count())) world.add_model(model);
  Inbox& inbox = connection_.inbox();
  for (const Command& command : inbox.commands) game_->predictor.add_command(command);
  inbox.commands.clear();
  for (const ByteView bytes : inbox.snapshots) read_snapshot(bytes);
}

void Replica::read_snapshot(ByteView bytes) {
  if (game_->reader.is_stale(bytes)) return;
  Snapshot* snapshot = game_->reader.read(bytes);
  if (snapshot == nullptr) {
    ++statistics_.bad_messages;
    return;
  }
  if (!game_->reported.complete(*snapshot)) return;
  game_->snapshot_time = play_time();
  meter_.count_snapshot(*snapshot);
  if (game_->vehicles.add_snapshot(*snapshot)) game_->acks.add(snapshot->header.sequence);
  if (!settings_.light) game_->vehicles.find_carriers();
  game_->predictor.set_seat(snapshot->exact);
  game_->focus = snapshot->exact.focus;
  game_->camera = snapshot->exact.camera;

  const auto& timing = snapshot->header.timing;
  if (!timing) return;
  const bool was_set = game_->clock.is_set();
  if (const auto rtt = game_->clock.observe(*timing, play_time())) {
    const double slack = was_set ? timing->slack : timing->wanted_slack;
    meter_.count_timing(*rtt, slack * game_->world.tick_seconds());
  }
  if (was_set) game_->predictor.inputs().acknowledge(*timing);
}

bool Replica::tick_is_due() {
  if (!game_ || connection_.ended() || !game_->clock.advance(play_time())) return false;
  const Tick next = game_->clock.tick();
  if (!game_->clock.is_set()) {
    // An input with no acknowledgment only asks how early it was.
    connection_.send_inputs(game_->predictor.inputs().packet(next, {}));
    return false;
  }
  if (next != game_->predictor.tick() + 1) {
    game_->predictor.jump_to(next - 1);
    if (playing_) ++statistics_.clock_jumps;
  }
  playing_ = true;
  return true;
}

void Replica::send_input() {
  // After so long, the server would take the low bits of an acknowledgment for a newer snapshot's.
  const bool is_stale = silence() * game_->world.tick_rate() > 1 << (kInputCounterBits - 1);
  InputPacket packet =
      game_->predictor.inputs().packet(tick(), is_stale ? SnapshotAcks{} : game_->acks);
  const ReplicatedVehicle* own = game_->vehicles.find(own_vehicle());
  // Only a replay gives the server's bits.
  if (own != nullptr && own->prediction && settings_.correction.mode == CorrectionMode::kReplay)
    packet.predicted = game_->reported.report(tick(), own->prediction->target);
  connection_.send_inputs(packet);
  const bool all = simulates_all(settings_);
  if (std::exchange(game_->told_simulates_all, all) != all) connection_.send(SimulateAll{all});
  camera_reporter_.report_if_due(connection_, now_);
  transport_.flush(now_);
}

Phase Replica::phase() const {
  if (connection_.ended()) return Phase::kEnded;
  if (playing_) return Phase::kPlaying;
  return connection_.welcome() != nullptr ? Phase::kLoading : Phase::kConnecting;
}

double Replica::content_progress() const {
  const ContentLoader* content = connection_.content();
  return content != nullptr ? content->progress() : 0;
}

std::uint32_t Replica::player_id() const {
  const Welcome* welcome = connection_.welcome();
  return welcome != nullptr ? welcome->player : 0;
}

const ResumeToken& Replica::resume_token() const {
  const Welcome* welcome = connection_.welcome();
  return welcome != nullptr ? welcome->resume : settings_.resume;
}

double Replica::silence() const { return playing_ ? play_time() - game_->snapshot_time : 0; }

const World* Replica::world() const { return playing_ ? &game_->world : nullptr; }

Tick Replica::tick() const { return playing_ ? game_->predictor.tick() : 0; }

double Replica::fraction() const { return playing_ ? game_->clock.fraction(play_time()) : 0; }

VehicleId Replica::own_vehicle() const {
  return playing_ ? game_->predictor.own_vehicle() : kNoVehicle;
}

std::span<const ShownVehicle> Replica::vehicles() const {
  return game_ ? game_->presenter.shown() : std::span<const ShownVehicle>();
}

const ShownVehicle* Replica::find(VehicleId id) const {
  return game_ ? game_->presenter.find(id) : nullptr;
}

std::span<const Ghost> Replica::ghosts() const {
  return game_ ? game_->presenter.ghosts() : std::span<const Ghost>();
}

std::span<const Event> Replica::events() const {
  return game_ ? game_->predictor.events() : std::span<const Event>();
}

std::span<const Reconciliation> Replica::reconciliations() const {
  return game_ ? game_->corrector.reconciliations() : std::span<const Reconciliation>();
}

std::optional<SeatView> Replica::seat() const {
  if (own_vehicle() == kNoVehicle) return std::nullopt;
  const SeatAssignment& seat = game_->predictor.assignment();
  return SeatView{own_vehicle(), seat.seat, seat.drives, seat.aims};
}

void Replica::leave_seat() {
  camera_reporter_.forget();
  connection_.send(ChangeSeat{SeatAction::kLeave});
}

void Replica::enter_nearest() {
  camera_reporter_.report(connection_);
  connection_.send(ChangeSeat{SeatAction::kEnterNearest});
}

void Replica::set_locked(bool locked) {
  connection_.send(ChangeSeat{locked ? SeatAction::kLock : SeatAction::kUnlock});
}

void Replica::call_vehicle() {
  camera_reporter_.report(connection_);
  connection_.send(CallVehicle{});
}

void Replica::change_vehicle(std::string_view name) {
  connection_.send(ChangeVehicle{plain_text(name, Rule().max_count)});
}

std::vector<std::string> Replica::take_refusals() {
  std::vector<std::string> texts;
  for (const Reason& refusal : take_coded_refusals()) texts.push_back(refusal.text());
  return texts;
}

std::optional<Vec3> Replica::camera() const { return playing_ ? game_->camera : std::nullopt; }

void Replica::tell_mode(const Value& message) {
  const ModeMessage encoded{encode_value(message)};
  SB_ASSERT(encoded.value.size() <= ModeMessage::kMaxSize);
  connection_.send(encoded);
}

std::span<const std::string> Replica::offered_vehicles() const {
  const Welcome* welcome = connection_.welcome();
  return welcome != nullptr ? welcome->offered : std::span<const std::string>();
}

void Replica::resync() {
  if (game_) game_->corrector.resync();
}

void Replica::watch(VehicleId vehicle) {
  camera_reporter_.forget();
  connection_.send(Watch{vehicle});
}

}  // namespace switchback
