#include "client/replica/replica.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "client/replica/connection/camera_reporter.h"
#include "client/replica/connection/connection.h"
#include "client/replica/connection/network_meter.h"
#include "client/replica/connection/tick_clock.h"
#include "client/replica/correction/corrector.h"
#include "client/replica/correction/presenter.h"
#include "client/replica/prediction/predictor.h"
#include "client/replica/prediction/selection.h"
#include "common/core/assert.h"
#include "proto/values/value_coding.h"

namespace switchback {

// What exists once the content has arrived.
struct LoadedGame {
  const ReplicaSettings& settings;
  ReplicaStatistics& statistics;
  World world;
  TickClock clock;
  SnapshotReader reader;
  ReplicatedVehicles vehicles{world};
  Predictor predictor{world, vehicles, settings, statistics};
  Corrector corrector{world, vehicles, settings, statistics};
  Presenter presenter{world, vehicles, settings};

  SnapshotAcks acks;
  bool playing = false;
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

struct Replica::Parts {
  Parts(Transport& link, ReplicaSettings chosen)
      : transport(link), settings(std::move(chosen)), connection(link, settings) {}

  void receive();
  void read_snapshot(ByteView bytes);
  bool tick_is_due();
  void send_input(const Input& input);
  void send_packet(const InputPacket& packet);
  // Whether there is something to show.
  bool playing() const { return game && game->playing; }

  Transport& transport;
  ReplicaSettings settings;
  Connection connection;
  ReplicaStatistics statistics;
  NetworkMeter meter{statistics};
  CameraReporter camera;
  std::unique_ptr<LoadedGame> game;
  double now = 0;
  std::optional<double> welcome_time;
  BitWriter bits;
};

// The input reaches `Sessions::receive_inputs` on the server, and waits there for the step of its
// tick. That step's snapshot comes back through `receive`, as a sample for `update_targets`.
bool Replica::advance(double now, const Input& input) {
  parts_->now = now;
  parts_->receive();
  const bool due = parts_->tick_is_due();
  if (due) parts_->send_input(input);
  parts_->transport.flush(now);
  if (!due) return false;

  LoadedGame& game = *parts_->game;
  game.vehicles.find_groups();
  if (!game.settings.light) choose_simulated(game.vehicles, game.selection_context());
  game.predictor.update_targets();
  game.predictor.step();
  game.corrector.correct_predictions();
  game.presenter.update(tick());
  game.corrector.measure_errors(tick(), own_vehicle());
  return true;
}

void Replica::Parts::receive() {
  connection.poll(now);
  meter.count_traffic(transport.traffic(), now);
  const ContentLoader* content = connection.content();
  if (content == nullptr || connection.ended()) return;
  if (!welcome_time) welcome_time = now;
  if (!content->complete()) return;
  if (!game) {
    const Welcome& welcome = *connection.welcome();
    const int rate = welcome.tick_rate;
    game = std::make_unique<LoadedGame>(settings, statistics, World(content->level(), rate),
                                        TickClock(welcome.tick, *welcome_time, rate),
                                        SnapshotReader(welcome.tick, rate));
  }

  World& world = game->world;
  for (const auto& model : content->models().subspan(world.model_count())) world.add_model(model);
  Inbox& inbox = connection.inbox();
  for (const Command& command : inbox.commands) game->predictor.add_command(command);
  inbox.commands.clear();
  for (const ByteView bytes : inbox.snapshots) read_snapshot(bytes);
}

void Replica::Parts::read_snapshot(ByteView bytes) {
  if (game->reader.is_stale(bytes)) return;
  const Snapshot* snapshot = game->reader.read(bytes);
  if (snapshot == nullptr) {
    ++statistics.bad_messages;
    return;
  }
  game->snapshot_time = now;
  meter.count_snapshot(*snapshot);
  if (game->vehicles.add_snapshot(*snapshot)) game->acks.add(snapshot->header.sequence);
  if (!settings.light) game->vehicles.find_carriers();
  game->predictor.set_seat(snapshot->exact);
  game->focus = snapshot->exact.focus;
  game->camera = snapshot->exact.camera;

  const auto& timing = snapshot->header.timing;
  if (!timing) return;
  const bool was_set = game->clock.is_set();
  if (const auto rtt = game->clock.observe(*timing, now)) {
    const double slack = was_set ? timing->slack : timing->wanted_slack;
    meter.count_timing(*rtt, slack * game->world.tick_seconds());
  }
  if (was_set) game->predictor.inputs().acknowledge(timing->newest);
}

bool Replica::Parts::tick_is_due() {
  if (!game || connection.ended() || !game->clock.advance(now)) return false;
  const Tick next = game->clock.tick();
  if (!game->clock.is_set()) {
    // An input with no acknowledgment only asks how early it was.
    send_packet(game->predictor.inputs().packet(next, {}));
    return false;
  }
  if (next != game->predictor.tick() + 1) {
    game->predictor.jump_to(next - 1);
    if (game->playing) ++statistics.resyncs;
  }
  game->playing = true;
  return true;
}

void Replica::Parts::send_input(const Input& input) {
  const Tick next = game->predictor.tick() + 1;
  InputHistory& inputs = game->predictor.inputs();
  inputs.record(next, without_aids(input, connection.welcome()->forbidden_aids));
  send_packet(inputs.packet(next, game->acks));
  camera.report_if_due(connection, now);
}

void Replica::Parts::send_packet(const InputPacket& packet) {
  bits.clear();
  write_input_packet(bits, packet);
  connection.send_inputs(bits.bytes());
}

Replica::Replica(Transport& transport, ReplicaSettings settings)
    : parts_(std::make_unique<Parts>(transport, std::move(settings))) {}

Replica::~Replica() = default;

void Replica::leave() { parts_->connection.leave(); }

Phase Replica::phase() const {
  if (parts_->connection.ended()) return Phase::kEnded;
  if (parts_->playing()) return Phase::kPlaying;
  return parts_->connection.welcome() != nullptr ? Phase::kLoading : Phase::kConnecting;
}

double Replica::content_progress() const {
  const ContentLoader* content = parts_->connection.content();
  return content != nullptr ? content->progress() : 0;
}

const std::string& Replica::end_reason() const { return parts_->connection.end_text(); }
const Reason& Replica::coded_end_reason() const { return parts_->connection.end_reason(); }

std::uint32_t Replica::player_id() const {
  const Welcome* welcome = parts_->connection.welcome();
  return welcome != nullptr ? welcome->player : 0;
}

const ResumeToken& Replica::resume_token() const {
  const Welcome* welcome = parts_->connection.welcome();
  return welcome != nullptr ? welcome->resume : parts_->settings.resume;
}

double Replica::silence() const {
  return parts_->playing() ? parts_->now - parts_->game->snapshot_time : 0;
}

const World* Replica::world() const { return parts_->playing() ? &parts_->game->world : nullptr; }

Tick Replica::tick() const { return parts_->playing() ? parts_->game->predictor.tick() : 0; }

double Replica::fraction() const {
  return parts_->playing() ? parts_->game->clock.fraction(parts_->now) : 0;
}

VehicleId Replica::own_vehicle() const {
  return parts_->playing() ? parts_->game->predictor.own_vehicle() : kNoVehicle;
}

std::span<const ShownVehicle> Replica::vehicles() const {
  return parts_->game ? parts_->game->presenter.shown() : std::span<const ShownVehicle>();
}

const ShownVehicle* Replica::find(VehicleId id) const {
  const auto all = vehicles();
  const auto found =
      std::ranges::lower_bound(all, id, {}, [](const ShownVehicle& each) { return each.state.id; });
  return found != all.end() && found->state.id == id ? &*found : nullptr;
}

std::span<const Ghost> Replica::ghosts() const {
  return parts_->game ? parts_->game->presenter.ghosts() : std::span<const Ghost>();
}

std::span<const Event> Replica::events() const {
  return parts_->game ? parts_->game->predictor.events() : std::span<const Event>();
}

std::vector<Event> Replica::take_server_events() {
  return std::exchange(parts_->connection.inbox().events, {});
}

std::span<const Reconciliation> Replica::reconciliations() const {
  return parts_->game ? parts_->game->corrector.reconciliations()
                      : std::span<const Reconciliation>();
}

const ReplicaStatistics& Replica::statistics() const { return parts_->statistics; }

std::optional<SeatView> Replica::seat() const {
  if (own_vehicle() == kNoVehicle) return std::nullopt;
  const SeatAssignment& seat = parts_->game->predictor.assignment();
  return SeatView{own_vehicle(), seat.seat, seat.drives, seat.aims};
}

void Replica::leave_seat() {
  parts_->camera.forget();
  parts_->connection.send(ChangeSeat{SeatAction::kLeave});
}

void Replica::enter_nearest() {
  parts_->camera.report(parts_->connection);
  parts_->connection.send(ChangeSeat{SeatAction::kEnterNearest});
}

void Replica::next_seat() { parts_->connection.send(ChangeSeat{SeatAction::kNext}); }

void Replica::set_locked(bool locked) {
  parts_->connection.send(ChangeSeat{locked ? SeatAction::kLock : SeatAction::kUnlock});
}

void Replica::call_vehicle() {
  parts_->camera.report(parts_->connection);
  parts_->connection.send(CallVehicle{});
}

std::vector<std::string> Replica::take_refusals() {
  std::vector<std::string> texts;
  for (const Reason& refusal : take_coded_refusals()) texts.push_back(refusal.text());
  return texts;
}

std::vector<Reason> Replica::take_coded_refusals() {
  return std::exchange(parts_->connection.inbox().refusals, {});
}

std::optional<Vec3> Replica::camera() const {
  return parts_->playing() ? parts_->game->camera : std::nullopt;
}

void Replica::move_camera(const Vec3& position) { parts_->camera.move_to(position); }

std::span<const PlayerView> Replica::players() const { return parts_->connection.players(); }

const GameValues& Replica::values() const { return parts_->connection.values(); }

void Replica::tell_mode(const Value& message) {
  const ModeMessage encoded{encode_value(message)};
  SB_ASSERT(encoded.value.size() <= ModeMessage::kMaxSize);
  parts_->connection.send(encoded);
}

std::span<const std::string> Replica::offered_vehicles() const {
  const Welcome* welcome = parts_->connection.welcome();
  return welcome != nullptr ? welcome->offered : std::span<const std::string>();
}

void Replica::say(std::string_view text) {
  parts_->connection.send(Say{plain_text(text, kMaxChatSize)});
}

std::vector<ChatLine> Replica::take_chat() {
  return std::exchange(parts_->connection.inbox().chat, {});
}

TuningClient& Replica::tuning_client() { return parts_->connection.tuning_client(); }
const TuningClient& Replica::tuning_client() const { return parts_->connection.tuning_client(); }

CorrectionSettings& Replica::correction() { return parts_->settings.correction; }
const CorrectionSettings& Replica::correction() const { return parts_->settings.correction; }
PredictionSettings& Replica::prediction() { return parts_->settings.prediction; }

void Replica::resync() {
  if (parts_->game) parts_->game->corrector.resync();
}

void Replica::watch(VehicleId vehicle) {
  parts_->camera.forget();
  parts_->connection.send(Watch{vehicle});
}

}  // namespace switchback
