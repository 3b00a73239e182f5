#include "client/replica/replica.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "client/replica/camera_reporter.h"
#include "client/replica/clock.h"
#include "client/replica/connection.h"
#include "client/replica/meter.h"
#include "client/replica/scene.h"

namespace switchback {
namespace {

// What exists once the content has arrived.
struct Game {
  Scene scene;
  Clock clock;
  SnapshotReader reader;
  SnapshotAcks acks;
  bool playing = false;
  double last_snapshot_time = 0;
};

}  // namespace

struct Replica::Parts {
  Parts(Transport& link, ReplicaSettings chosen)
      : transport(link), settings(std::move(chosen)), connection(link, settings) {}

  void receive();
  void start_game();
  void read_snapshot(ByteView bytes);
  bool tick_is_due();
  void send_inputs(const InputPacket& packet);
  // Null until there is something to show.
  const Scene* scene() const { return game && game->playing ? &game->scene : nullptr; }

  Transport& transport;
  ReplicaSettings settings;
  Connection connection;
  ReplicaStatistics statistics;
  Meter meter{statistics};
  CameraReporter camera;
  std::unique_ptr<Game> game;
  double now = 0;
  std::optional<double> welcome_time;
  BitWriter bits;
};

bool Replica::advance(double now, const Input& input) {
  Parts& parts = *parts_;
  parts.now = now;
  parts.receive();
  const bool due = parts.tick_is_due();
  if (due) {
    Scene& scene = parts.game->scene;
    scene.inputs.record(scene.tick + 1, without(input, parts.connection.welcome()->forbidden_aids));
    parts.send_inputs(scene.inputs.packet(scene.tick + 1, parts.game->acks));
    parts.camera.report_if_due(parts.connection, now);
  }
  parts.transport.flush(now);
  if (!due) return false;

  Scene& scene = parts.game->scene;
  find_groups(scene);
  choose_simulated(scene);
  retarget(scene);
  step_predictions(scene);
  correct_predictions(scene);
  show_vehicles(scene);
  score_samples(scene);
  return true;
}

void Replica::Parts::receive() {
  connection.poll(now);
  meter.count_traffic(transport.traffic(), now);
  const ContentLoader* content = connection.content();
  if (content == nullptr || connection.ended()) return;
  if (!welcome_time) welcome_time = now;
  if (!content->complete()) return;
  if (!game) start_game();

  World& world = game->scene.world;
  for (const auto& model : content->models().subspan(world.model_count())) world.add_model(*model);
  Inbox& inbox = connection.inbox();
  for (const Command& command : inbox.commands) absorb_command(game->scene, command);
  inbox.commands.clear();
  for (const ByteView bytes : inbox.snapshots) read_snapshot(bytes);
}

void Replica::Parts::start_game() {
  const Welcome& welcome = *connection.welcome();
  const int rate = welcome.tick_rate;
  game =
      std::make_unique<Game>(Game{{settings, statistics, World(connection.content()->level(), rate),
                                   InputLog(kHistorySeconds * rate + 1)},
                                  Clock(welcome.tick, welcome_time.value_or(now), rate),
                                  SnapshotReader(welcome.tick, rate)});
}

void Replica::Parts::read_snapshot(ByteView bytes) {
  if (game->reader.is_stale(bytes)) return;
  const Snapshot* snapshot = game->reader.read(bytes);
  if (snapshot == nullptr) {
    ++statistics.bad_messages;
    return;
  }
  game->last_snapshot_time = now;
  meter.count_snapshot(*snapshot);
  if (absorb_snapshot(game->scene, *snapshot)) game->acks.add(snapshot->header.sequence);

  const auto& timing = snapshot->header.timing;
  if (!timing) return;
  const bool was_set = game->clock.is_set();
  if (const auto rtt = game->clock.observe(*timing, now)) {
    const double slack = was_set ? timing->slack : timing->wanted_slack;
    meter.count_timing(*rtt, slack * game->scene.world.tick_seconds());
  }
  if (was_set) game->scene.inputs.acknowledge(timing->newest);
}

bool Replica::Parts::tick_is_due() {
  if (!game || connection.ended() || !game->clock.advance(now)) return false;
  const Tick next = game->clock.tick();
  if (!game->clock.is_set()) {
    // An input with no acknowledgment only asks how early it was.
    send_inputs(game->scene.inputs.packet(next, {}));
    return false;
  }
  if (next != game->scene.tick + 1) {
    jump_to(game->scene, next - 1);
    if (game->playing) ++statistics.resyncs;
  }
  game->playing = true;
  return true;
}

void Replica::Parts::send_inputs(const InputPacket& packet) {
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
  if (parts_->scene() != nullptr) return Phase::kPlaying;
  return parts_->connection.welcome() != nullptr ? Phase::kLoading : Phase::kConnecting;
}

double Replica::content_progress() const {
  const ContentLoader* content = parts_->connection.content();
  return content != nullptr ? content->progress() : 0;
}

const std::string& Replica::end_reason() const { return parts_->connection.end_reason(); }

const ResumeToken& Replica::resume_token() const {
  const Welcome* welcome = parts_->connection.welcome();
  return welcome != nullptr ? welcome->resume : parts_->settings.resume;
}

double Replica::silence() const {
  return parts_->scene() != nullptr ? parts_->now - parts_->game->last_snapshot_time : 0;
}

const World* Replica::world() const {
  return parts_->scene() != nullptr ? &parts_->scene()->world : nullptr;
}

Tick Replica::tick() const { return parts_->scene() != nullptr ? parts_->scene()->tick : 0; }

double Replica::fraction() const {
  return parts_->scene() != nullptr ? parts_->game->clock.fraction(parts_->now) : 0;
}

VehicleId Replica::own_vehicle() const {
  return parts_->scene() != nullptr ? parts_->scene()->occupied : kNoVehicle;
}

std::span<const ShownVehicle> Replica::vehicles() const {
  return parts_->game ? parts_->game->scene.shown : std::span<const ShownVehicle>();
}

const ShownVehicle* Replica::find(VehicleId id) const {
  const auto all = vehicles();
  const auto found =
      std::ranges::lower_bound(all, id, {}, [](const ShownVehicle& each) { return each.state.id; });
  return found != all.end() && found->state.id == id ? &*found : nullptr;
}

std::span<const Ghost> Replica::ghosts() const {
  return parts_->game ? parts_->game->scene.ghosts : std::span<const Ghost>();
}

std::span<const Event> Replica::events() const {
  return parts_->game ? parts_->game->scene.events : std::span<const Event>();
}

std::vector<Event> Replica::take_server_events() {
  return std::exchange(parts_->connection.inbox().events, {});
}

std::span<const Reconciliation> Replica::reconciliations() const {
  return parts_->game ? parts_->game->scene.reconciliations : std::span<const Reconciliation>();
}

const ReplicaStatistics& Replica::statistics() const { return parts_->statistics; }

std::optional<SeatView> Replica::seat() const {
  if (own_vehicle() == kNoVehicle) return std::nullopt;
  const Duty& duty = parts_->scene()->duty;
  return SeatView{own_vehicle(), duty.seat, duty.drives, duty.aims};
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
  return std::exchange(parts_->connection.inbox().refusals, {});
}

std::optional<Vec3> Replica::camera() const {
  return parts_->scene() != nullptr ? parts_->scene()->camera : std::nullopt;
}

void Replica::move_camera(const Vec3& position) { parts_->camera.move_to(position); }

std::span<const PlayerView> Replica::players() const { return parts_->connection.players(); }

const RaceView& Replica::race() const { return parts_->connection.race(); }
const DerbyStatus& Replica::derby() const { return parts_->connection.derby(); }

std::span<const std::string> Replica::offered_vehicles() const {
  const Welcome* welcome = parts_->connection.welcome();
  return welcome != nullptr ? welcome->offered : std::span<const std::string>();
}

void Replica::say(std::string_view text) {
  parts_->connection.send(Say{plain_text(text, kMaxChatSize)});
}

const SalvageStatus& Replica::salvage() const { return parts_->connection.salvage(); }

std::vector<RadioCall> Replica::take_radio() {
  return std::exchange(parts_->connection.inbox().radio, {});
}

std::vector<ChatLine> Replica::take_chat() {
  return std::exchange(parts_->connection.inbox().chat, {});
}

Workshop& Replica::workshop() { return parts_->connection.workshop(); }
const Workshop& Replica::workshop() const { return parts_->connection.workshop(); }

CorrectionSettings& Replica::correction() { return parts_->settings.correction; }
const CorrectionSettings& Replica::correction() const { return parts_->settings.correction; }
PredictionSettings& Replica::prediction() { return parts_->settings.prediction; }

void Replica::resync() {
  if (parts_->game) parts_->game->scene.resync_wanted = true;
}

void Replica::watch(VehicleId vehicle) {
  parts_->camera.forget();
  parts_->connection.send(Watch{vehicle});
}

}  // namespace switchback
