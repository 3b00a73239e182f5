// Plays one side of a session, from a tape, to a real `Authority` or a real `Replica`.
#pragma once

#include <vector>

#include "tests/fuzz/support/fake_transport.h"
#include "tests/fuzz/support/target.h"

namespace switchback::fuzz {

// Each returns whether the game got under way.
bool talk_to_authority(ByteView bytes);
bool talk_to_replica(ByteView bytes);

// What a real pair said to each other.
struct Conversation {
  std::vector<Sent> from_client;
  std::vector<Sent> from_server;
  Bytes for_authority;  // tapes of the same
  Bytes for_replica;
};
const std::vector<Conversation>& valid_conversations();

}  // namespace switchback::fuzz
