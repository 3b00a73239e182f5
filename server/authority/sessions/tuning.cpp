#include "server/authority/sessions/tuning.h"

#include <algorithm>

#include "common/core/error.h"
#include "common/net/encryption/secrets.h"
#include "common/platform/log.h"

namespace switchback {
namespace {

// Each tuning is a model that every client gets.
constexpr RateLimit kTuningLimit{5, 8};

Reason model_limit() { return {ErrorCode::kModelLimit, {std::to_string(kMaxModels)}}; }

}  // namespace

void Tuning::set_token(const std::string& token) {
  if (std::exchange(token_, token) != token) ++token_version_;
}

std::optional<Tick> Tuning::reload(const Offer& offer, const VehicleParams& params) {
  Bytes blob = pack_vehicle(params);
  if (blob == replication_.content().blobs()[number_of(offer.newest) + 1]) return std::nullopt;
  if (simulation_.world().model_count() == kMaxModels) throw InputError(model_limit().text());

  replication_.add_model(std::move(blob));
  const Command command = simulation_.reload(offer, params);
  replication_.broadcast(command);
  return command.tick;
}

bool Tuning::receive(const Player& player, Access& access, const ShowToken& shown) {
  if (access.granted_) return false;  // one guess to a connection
  TuningReply reply;
  if (token_.empty()) {
    reply.refusal = ErrorCode::kNoAdminToken;
  } else if (!same_secret(bytes_of(token_), bytes_of(shown.token))) {
    log::warning("{} gave a wrong admin token", player.log_name());
    reply.refusal = ErrorCode::kWrongAdminToken;
  }
  access.granted_ = !reply.refusal;
  access.token_version_ = token_version_;
  replication_.send(player.peer, reply);
  return true;
}

bool Tuning::receive(Player& player, Access& access, const Tune& tune, double now) {
  if (access.granted_ != true || access.pieces_.size() + tune.piece.size() > Tune::kMaxBlobSize)
    return false;
  append(access.pieces_, tune.piece);
  if (tune.continues) return true;
  const Bytes blob = std::exchange(access.pieces_, {});
  player.active_at = now;
  TuningReply reply;
  if (!player.limits.tuning.take(kTuningLimit, now)) {
    reply.refusal = ErrorCode::kTuningRateLimit;
  } else if (access.token_version_ != token_version_) {
    reply.refusal = ErrorCode::kWrongAdminToken;
  } else {
    reply.refusal = apply(player, tune.vehicle, blob);
  }
  replication_.send(player.peer, reply);
  return true;
}

void Tuning::receive(const Player& player, const Access& access, const AskVehicleFile& ask) {
  const bool may_know = access.granted_ == true && access.token_version_ == token_version_ &&
                        Address{player.address}.is_loopback();
  const Offer* offer = may_know ? offer_of(ask.vehicle) : nullptr;
  if (offer != nullptr && !offer->path.empty() && offer->path.size() <= VehicleFilePath::kMaxSize)
    replication_.send(player.peer, VehicleFilePath{ask.vehicle, offer->path});
}

const Offer* Tuning::offer_of(VehicleId vehicle) const {
  const VehicleState* state = simulation_.world().find(vehicle);
  if (state == nullptr) return nullptr;
  const auto offer = std::ranges::find(simulation_.offers(), state->model, &Offer::current);
  return offer != simulation_.offers().end() ? &*offer : nullptr;
}

std::optional<Reason> Tuning::apply(const Player& player, VehicleId vehicle, ByteView blob) {
  const World& world = simulation_.world();
  if (world.find(vehicle) == nullptr) return ErrorCode::kVehicleGone;
  const Offer* offer = offer_of(vehicle);
  if (offer == nullptr) return ErrorCode::kVehicleNotOffered;
  if (world.model_count() == kMaxModels) return model_limit();
  try {
    VehicleParams params = unpack_vehicle(blob);
    const VehicleParams& old = world.params(offer->newest);
    if (params.look) return ErrorCode::kModelNotTunable;
    if (params.kind.index() != old.kind.index()) return ErrorCode::kKindNotTunable;
    params.look = old.look;
    if (const std::optional<Tick> tick = reload(*offer, params))
      log::info("{} tuned {}; it takes effect at tick {}", player.log_name(), offer->name, *tick);
  } catch (const InputError& error) {
    return plain_reason(error.what());
  }
  return std::nullopt;
}

}  // namespace switchback
