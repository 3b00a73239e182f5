// Who a player or a server is: an X25519 key pair.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/net/transport.h"

namespace switchback {

using SecretKey = std::array<std::uint8_t, 32>;

struct Identity {
  SecretKey secret{};
  PublicKey public_key{};
};

Identity identity_from(const SecretKey& secret);
Identity generate_identity();

// From the 64 digits that `to_hex` gives.
std::optional<PublicKey> parse_key(std::string_view hex);

// The rest is in switchback_net_files.

// Makes the file, and any folders, if there is none. Only its owner can read it. A damaged file is
// never replaced: that throws InputError. Failing to write throws std::runtime_error.
Identity load_or_create_identity(const std::string& path);

// The first line of a file. Throws InputError if there is no such file or the line is empty.
std::string load_password(const std::string& path);

}  // namespace switchback
