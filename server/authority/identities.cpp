// What names a level, a model or a player beyond one run.
#include "server/authority/authority.h"
#include "server/authority/host.h"

namespace switchback {

ContentHash Authority::level_hash() const { return host_->library.infos().front().hash; }

ContentHash Authority::model_hash(ModelId model) const {
  return host_->library.infos().at(std::size_t{1} + number_of(model)).hash;
}

std::optional<PublicKey> Authority::key_of(std::uint32_t player) const {
  const Player* found = host_->players.find(player);
  return found != nullptr ? found->identity : std::nullopt;
}

}  // namespace switchback
