// New parameters for an offered vehicle: from its file, or from a holder of the admin token.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/core/error.h"
#include "common/core/log.h"
#include "common/net/secret_random.h"
#include "server/authority/host.h"

namespace switchback {
namespace {

// Throws InputError with the reason if it refuses.
void tune(Host& host, const Client& client, VehicleId id, ByteView blob) {
  if (client.token_is_stale) throw InputError("the admin token is wrong");
  const VehicleState* vehicle = host.world.find(id);
  if (vehicle == nullptr) throw InputError("the vehicle is gone");
  const auto offer = std::ranges::find(host.offers, vehicle->model, &Offer::current);
  if (offer == host.offers.end()) throw InputError("the server does not offer this vehicle");
  VehicleParams params = unpack_vehicle(blob);
  if (params.look) throw InputError("a vehicle's model cannot be tuned");
  const VehicleParams& old = host.world.params(offer->newest);
  if (params.kind.index() != old.kind.index()) throw InputError("a vehicle's kind cannot be tuned");
  params.look = old.look;
  if (const std::optional<Tick> tick = refit_offer(host, *offer, params)) {
    log::info("{} tuned {}; it takes effect at tick {}", log_name(host.players.at(client.player)),
              offer->name, *tick);
  }
}

}  // namespace

std::optional<Tick> refit_offer(Host& host, Offer& offer, const VehicleParams& params) {
  const ModelId old = offer.newest;
  Bytes blob = pack_vehicle(params);
  if (blob == host.library.blobs()[number_of(old) + 1]) return std::nullopt;
  if (host.world.model_count() == kMaxModels) {
    throw InputError(fmt::format("a run can load at most {} vehicle models", kMaxModels));
  }

  for (ByteView rest = blob; !rest.empty();) {
    const ByteView piece = rest.first(std::min(rest.size(), NewModel::kMaxSize));
    rest = rest.subspan(piece.size());
    broadcast(host, NewModel{{piece.begin(), piece.end()}, !rest.empty()});
  }
  offer.newest = add_model(host, params, std::move(blob));
  return schedule_change(host, Refit{old, offer.newest});
}

Ruling judge_token(const Host& host, Client& client, const std::string& token) {
  const std::string& own = host.settings.admin_token;
  client.is_admin = !own.empty() && same_secret(bytes_of(own), bytes_of(token));
  client.token_is_stale = false;
  if (*client.is_admin) return {};
  if (own.empty()) return {"the server has no admin token"};
  log::warning("{} gave a wrong admin token", log_name(host.players.at(client.player)));
  return {"the admin token is wrong"};
}

std::optional<VehicleFilePath> file_of(const Host& host, const Client& client, VehicleId vehicle) {
  const VehicleState* state = host.world.find(vehicle);
  const bool is_local = Address{host.players.at(client.player).address}.is_loopback();
  if (state == nullptr || !is_local || !client.is_admin.value_or(false) || client.token_is_stale)
    return std::nullopt;
  const auto offer = std::ranges::find(host.offers, state->model, &Offer::current);
  if (offer == host.offers.end() || offer->path.empty() ||
      offer->path.size() > VehicleFilePath::kMaxSize)
    return std::nullopt;
  return VehicleFilePath{vehicle, offer->path};
}

Ruling judge_tuning(Host& host, const Client& client, VehicleId vehicle, ByteView blob) {
  try {
    tune(host, client, vehicle, blob);
  } catch (const InputError& error) {
    return {plain_text(error.what(), kMaxReasonSize)};
  }
  return {};
}

}  // namespace switchback
