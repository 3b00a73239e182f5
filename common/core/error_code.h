// Why something was refused or has ended, as a code with arguments. Programs act on the code, and
// catalogs translate it. Nothing reads the English but people.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/core/field.h"

// Each code with its English, where {0} is the first argument. The wire numbers them in this order.
#define SWITCHBACK_ERROR_CODES(X)                                                                \
  X(kText, "{0}")                                                                                \
  /* The transport. These are in the order of `DisconnectReason`. */                             \
  X(kConnectionClosed, "the connection was closed")                                              \
  X(kTimedOut, "the connection timed out")                                                       \
  X(kNoAnswer, "the server did not answer")                                                      \
  X(kServerFull, "the server is full")                                                           \
  X(kOtherVersion, "the server runs another version of Switchback")                              \
  X(kOverLimit, "the connection passed a limit on size or rate")                                 \
  X(kSecurityCheckFailed, "the connection failed a security check")                              \
  X(kServerKeyChanged, "the server's key has changed since the last visit")                      \
  X(kWrongPassword, "the server's password is missing or wrong")                                 \
  X(kTooManyPasswords, "too many wrong passwords came from this address; wait a minute")         \
  /* Joining. */                                                                                 \
  X(kProtocolMismatch, "{0}")                                                                    \
  X(kPhysicsMismatch, "the server runs physics version {0}, and this client version {1}")        \
  X(kPlayerLimit, "the server is full ({0} players)")                                            \
  X(kPlayerLimitOfOne, "the server is full (1 player)")                                          \
  X(kAddressLimit, "too many players are connected from your address (the limit is {0})")        \
  X(kUnknownVehicle, "the server has no vehicle \"{0}\"; it offers {1}")                         \
  X(kNoTowVehicle, "\"{0}\" has no seat, and the server offers nothing to tow it")               \
  X(kCannotHitch, "\"{0}\" has no seat, and cannot be hitched behind \"{1}\"")                   \
  X(kNoSpawnRoom, "the level has no room for another vehicle")                                   \
  X(kBanned, "you are banned from this server")                                                  \
  X(kBannedFor, "you are banned from this server: {0}")                                          \
  X(kBannedUntil, "you are banned from this server until {0}")                                   \
  X(kBannedUntilFor, "you are banned from this server until {0}: {1}")                           \
  /* The end of a session. */                                                                    \
  X(kPlayerLeft, "you left the game")                                                            \
  X(kLevelChange, "the server is changing its level")                                            \
  X(kShutDown, "the server has shut down")                                                       \
  X(kKicked, "you were kicked from the server")                                                  \
  X(kKickedFor, "you were kicked from the server: {0}")                                          \
  X(kJoinedAgain, "you have joined again from somewhere else")                                   \
  X(kNoHello, "the client never said hello")                                                     \
  X(kNoInput, "the client sent no input for a minute")                                           \
  X(kIdle, "you were idle, and another player needed your place")                                \
  X(kBadClientMessage, "the server received a message that breaks the protocol")                 \
  X(kBadServerMessage, "the server sent a message that this client cannot read")                 \
  X(kBadContent, "the server's content cannot be used: {0}")                                     \
  X(kNoReason, "the server gave no reason")                                                      \
  /* Seats and locks. */                                                                         \
  X(kSeatRateLimit, "you are changing seats too quickly")                                        \
  X(kSpectatorSeat, "a spectator cannot take a seat")                                            \
  X(kNotInGame, "you are not in the game yet")                                                   \
  X(kAlreadySeated, "you are in a vehicle already")                                              \
  X(kNotSeated, "you are not in a vehicle")                                                      \
  X(kNoSeatNearby, "there is no vehicle with a seat within {0} m")                               \
  X(kNearbySeatsTaken, "every seat within {0} m is taken")                                       \
  X(kOtherSeatsTaken, "every other seat is taken")                                               \
  X(kNoOtherSeat, "this vehicle has no other seat")                                              \
  X(kVehicleLocked, "the driver has locked that vehicle")                                        \
  X(kVehicleReserved, "that vehicle is another driver's in this match")                          \
  X(kNotDriver, "only its driver can lock or unlock a vehicle")                                  \
  X(kNotOwner, "only its owner can lock or unlock this vehicle")                                 \
  X(kUnlockRequested, "Unlock your vehicle to let {0} in.")                                      \
  /* Calling a vehicle, and finding its way. */                                                  \
  X(kCallRateLimit, "you are calling too often")                                                 \
  X(kSpectatorCall, "a spectator has no vehicle to call")                                        \
  X(kLastVehicleGone, "the vehicle that you last drove is gone, or another player has taken it") \
  X(kCannotCome, "your vehicle cannot come: {0}")                                                \
  X(kVehicleInContest, "it is in a contest")                                                     \
  X(kVehicleOccupied, "someone is in it")                                                        \
  X(kVehicleTowed, "it is being towed")                                                          \
  X(kVehicleGone, "the vehicle is gone")                                                         \
  X(kVehicleImmobile, "the vehicle cannot move by itself")                                       \
  X(kVehicleStuck, "the vehicle is stuck at {0}")                                                \
  X(kGoalOutsideLevel, "the goal is outside the level")                                          \
  X(kPathTooLong, "the way there is too long or too winding to plan; try a nearer goal")         \
  X(kNoGroundPath, "every way there is too steep, too narrow or too deep for the vehicle")       \
  X(kNoWaterPath, "every way there is too shallow or too narrow for the vehicle")                \
  X(kNoGroundAtStart, "the vehicle is far from any ground that it can drive on")                 \
  X(kNoWaterAtStart, "the vehicle is far from any water deep and wide enough for it")            \
  X(kNoGroundAtGoal, "within {0} m of the goal, the vehicle has no ground that it can drive on") \
  X(kNoWaterAtGoal,                                                                              \
    "within {0} m of the goal, the vehicle has no water deep and wide enough for it")            \
  /* Tuning. */                                                                                  \
  X(kNoAdminToken, "the server has no admin token")                                              \
  X(kWrongAdminToken, "the admin token is wrong")                                                \
  X(kTuningRateLimit, "you are tuning too quickly")                                              \
  X(kTuningTooLarge, "the vehicle has too many points to be tuned")                              \
  X(kModelLimit, "a run can load at most {0} vehicle models")                                    \
  X(kVehicleNotOffered, "the server does not offer this vehicle")                                \
  X(kModelNotTunable, "a vehicle's model cannot be tuned")                                       \
  X(kKindNotTunable, "a vehicle's kind cannot be tuned")                                         \
  /* Joining, again. */                                                                          \
  X(kArithmeticMismatch, "the server's build and this client's round numbers differently")       \
  /* The pause menu. */                                                                          \
  X(kOthersArePlaying, "the game cannot restart while others are playing")                       \
  X(kRestartForbidden, "this server does not let players restart its game")                      \
  X(kVehicleChangeForbidden, "the game does not allow a change of vehicle now")

namespace switchback {

#define SWITCHBACK_ENUMERATOR(name, english) name,
enum class ErrorCode : std::uint16_t { SWITCHBACK_ERROR_CODES(SWITCHBACK_ENUMERATOR) kCount };
#undef SWITCHBACK_ENUMERATOR

// The key of a code in a catalog: "remote.server_full" for kServerFull.
std::string catalog_key(ErrorCode code);
// With its {0} and {1} unfilled. A code that this build does not know counts as kNoReason.
std::string_view english_pattern(ErrorCode code);

inline constexpr std::size_t kMaxReasonSize = 1024;  // bytes
inline constexpr std::size_t kMaxReasonArguments = 4;

struct Reason {
  // The pattern for a catalog's key, or nothing if the catalog lacks it.
  using Translate = std::function<std::string_view(const std::string& key)>;

  ErrorCode code = ErrorCode::kText;
  std::vector<std::string> arguments;
  // A code whose one argument is all the rest, as in "your vehicle cannot come: it is being towed".
  ErrorCode context = ErrorCode::kText;

  Reason() = default;
  // NOLINTBEGIN(*-explicit-*)
  Reason(ErrorCode error, std::vector<std::string> values = {})
      : code(error), arguments(std::move(values)) {}
  // Free text, such as an operator's, which is never translated.
  Reason(std::string text) : arguments{std::move(text)} {}
  Reason(const char* text) : arguments{text} {}
  // NOLINTEND(*-explicit-*)
  Reason in_context(ErrorCode outer) const;

  // In English wherever `translate` gives nothing. It stops soon after kMaxReasonSize.
  std::string text(const Translate& translate = {}) const;

  bool operator==(const Reason&) const = default;
  void serialize(auto& ar) {
    ar(field("code", code), field("arguments", arguments, any().at_most(kMaxReasonSize)),
       field("context", context));
  }
};

}  // namespace switchback
