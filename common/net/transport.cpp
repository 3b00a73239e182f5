#include "common/net/transport.h"

namespace switchback {

std::string_view describe(DisconnectReason reason) {
  switch (reason) {
    case DisconnectReason::kClosed:
      return "the connection was closed";
    case DisconnectReason::kTimedOut:
      return "the connection timed out";
    case DisconnectReason::kNoAnswer:
      return "the server did not answer";
    case DisconnectReason::kServerFull:
      return "the server is full";
    case DisconnectReason::kWrongVersion:
      return "the server runs another version of Switchback";
    case DisconnectReason::kOverLimit:
      return "the connection passed a limit on size or rate";
    case DisconnectReason::kNotGenuine:
      return "the connection failed a security check";
    case DisconnectReason::kServerKeyChanged:
      return "the server's key has changed since the last visit";
    case DisconnectReason::kWrongPassword:
      return "the server's password is missing or wrong";
    case DisconnectReason::kTooManyGuesses:
      return "too many wrong passwords came from this address; wait a minute";
  }
  return "the connection ended";
}

DisconnectReason reason_from_code(std::uint32_t code) {
  const bool known = code <= static_cast<std::uint32_t>(DisconnectReason::kTooManyGuesses);
  return known ? static_cast<DisconnectReason>(code) : DisconnectReason::kClosed;
}

}  // namespace switchback
