#include "proto/messages/messages.h"

#include <algorithm>

#include "common/core/text.h"
#include "proto/archive/bit_archive.h"

namespace switchback {

std::string plain_text(std::string_view text, std::size_t max_size) {
  std::string plain = printable(text);
  if (plain.size() <= max_size) return plain;
  const auto continues = [](char byte) { return (static_cast<std::uint8_t>(byte) >> 6) == 2; };
  while (max_size > 0 && continues(plain[max_size])) --max_size;
  plain.resize(max_size);
  return plain;
}

Reason plain_reason(Reason reason) {
  reason.arguments.resize(std::min(reason.arguments.size(), kMaxReasonArguments));
  for (std::string& argument : reason.arguments) argument = plain_text(argument, kMaxReasonSize);
  return reason;
}

Bytes encode_message(const ClientMessage& message) { return encode(message); }
Bytes encode_message(const ServerMessage& message) { return encode(message); }

std::optional<ClientMessage> decode_client_message(ByteView bytes) {
  return decode<ClientMessage>(bytes);
}

std::optional<ServerMessage> decode_server_message(ByteView bytes) {
  return decode<ServerMessage>(bytes);
}

std::optional<std::uint16_t> protocol_of_hello(ByteView bytes) {
  BitReader bits(bytes);
  const bool is_hello = bits.read_unsigned() == 0;
  std::uint16_t protocol = 0;
  read_value(bits, protocol);
  return is_hello && bits.ok() ? std::optional(protocol) : std::nullopt;
}

}  // namespace switchback
