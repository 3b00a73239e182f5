// The reliable messages between a client and a server. docs/internals/protocol.md tells when each
// is sent.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/core/bytes.h"
#include "common/core/error_code.h"
#include "common/core/field.h"
#include "common/vehicle/input.h"
#include "common/world/command.h"
#include "common/world/event.h"
#include "proto/content/blob.h"
#include "proto/messages/ai_debug_draw.h"
#include "proto/messages/tuning.h"
#include "proto/values/driver_paint.h"
#include "proto/values/value_changes.h"

namespace switchback {

// Rises whenever the bytes of any message change, as they do with the field lists of the state.
inline constexpr std::uint16_t kProtocolVersion = 11;

inline constexpr std::size_t kMaxNameSize = 32;   // bytes
inline constexpr std::size_t kMaxChatSize = 240;  // bytes
inline constexpr std::size_t kMaxModels = 4096;   // in one run, reloads included
inline constexpr std::size_t kMaxChunkSize = 1024;
inline constexpr std::size_t kMaxFetchSize = 64 * kMaxChunkSize;
inline constexpr std::size_t kMaxOpenFetches = 32;
inline constexpr std::size_t kMaxListSize = 64;  // of players or events, in one message
inline constexpr Rule kTickRule = within(0, 1e15);
inline constexpr Rule kCameraRule = within(1e5);

// The fastest that the server moves a player's free camera, in m/s.
inline constexpr double kCameraSpeed = 100;
// How far from a free camera a vehicle can be entered, in meters beyond the vehicle's radius.
inline constexpr double kEnterRange = 12;

// The secret with which a player takes its vehicle back. All zeros is none.
using ResumeToken = std::array<std::uint8_t, 16>;

// `text` with control characters and invalid UTF-8 spelled out, cut at a character's boundary.
std::string plain_text(std::string_view text, std::size_t max_size);
// The same for each argument of a reason, so that it is safe to show and fits a message.
Reason plain_reason(Reason reason);

// From a client.

struct Hello {
  std::uint16_t protocol = kProtocolVersion;  // stays first in every version
  std::uint16_t physics = 0;
  std::string name;
  std::string vehicle;  // empty for the default
  bool spectate = false;
  ResumeToken resume{};

  void serialize(auto& ar) {
    ar(field("protocol", protocol), field("physics", physics),
       field("name", name, any().at_most(kMaxNameSize)), field("vehicle", vehicle),
       field("spectate", spectate), field("resume", resume));
  }
};

// Asks for a range of a blob. Blob 0 is the level, and blob n + 1 is model n.
struct Fetch {
  std::uint32_t blob = 0;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;

  void serialize(auto& ar) {
    ar(field("blob", blob), field("offset", offset), field("size", size, within(1, kMaxFetchSize)));
  }
};

struct Say {
  std::string text;

  void serialize(auto& ar) { ar(field("text", text, any().at_most(kMaxChatSize))); }
};

// A spectator's choice of the vehicle around which it wants to see.
struct Watch {
  VehicleId vehicle = kNoVehicle;

  void serialize(auto& ar) { ar(field("vehicle", vehicle)); }
};

// The player will not be back, so its vehicle need not be kept.
struct Goodbye {
  void serialize(auto& /*ar*/) {}
};

// Where the client has flown its free camera.
struct MoveCamera {
  Vec3 to;

  void serialize(auto& ar) { ar(field("to_m", to, kCameraRule)); }
};

// Locking a vehicle also puts its other riders out.
enum class SeatAction : std::uint8_t { kLeave, kEnterNearest, kNext, kLock, kUnlock };
constexpr auto enum_names(SeatAction /*tag*/) {
  return std::to_array<std::string_view>({"leave", "enter_nearest", "next", "lock", "unlock"});
}

// Snapshots show the new seat, or else a `Refusal` comes.
struct ChangeSeat {
  SeatAction action = SeatAction::kLeave;

  void serialize(auto& ar) { ar(field("action", action)); }
};

// Asks the vehicle that the player last drove to come to its free camera. If that cannot be done, a
// `Refusal` comes.
struct CallVehicle {
  void serialize(auto& /*ar*/) {}
};

// An encoded `Value`, whose meaning is the mode's. It counts as a line of chat.
struct ModeMessage {
  static constexpr std::size_t kMaxSize = 1024;
  Bytes value;

  void serialize(auto& ar) { ar(field("value", value, any().at_most(kMaxSize))); }
};

// Gives up the player's vehicle for a new one of those on offer, or else a `Refusal` comes.
struct ChangeVehicle {
  std::string vehicle;

  void serialize(auto& ar) { ar(field("vehicle", vehicle)); }
};

// The paint that the player would like, from 1, or 0 for any.
struct ChoosePaint {
  std::uint8_t paint = 0;

  void serialize(auto& ar) { ar(field("paint", paint, within(0, kPaintCount))); }
};

// Asks to begin the player's run again, or the whole game if nobody else plays.
struct Restart {
  void serialize(auto& /*ar*/) {}
};

// From a client: whether it would like time to stop. From a server: whether time has stopped, which
// it does only for its sole player.
struct Pause {
  bool paused = false;

  void serialize(auto& ar) { ar(field("paused", paused)); }
};

// Whether the client simulates far vehicles too, and so needs them at full precision.
struct SimulateAll {
  bool enabled = false;

  void serialize(auto& ar) { ar(field("enabled", enabled)); }
};

// New alternatives go at the end, since the wire numbers them.
using ClientMessage =
    std::variant<Hello, Fetch, Say, Watch, Goodbye, MoveCamera, ChangeSeat, CallVehicle, ShowToken,
                 Tune, AskAiDebugDraw, AskVehicleFile, ModeMessage, ChangeVehicle, ChoosePaint,
                 Restart, Pause, SimulateAll>;

// From a server.

// The answer to a `Hello` of another protocol. Every version reads it, so it holds English and no
// code, and never changes.
struct ProtocolMismatch {
  std::string text;

  void serialize(auto& ar) { ar(field("text", text, any().at_most(1024))); }
};

struct BlobInfo {
  ContentHash hash{};
  std::uint32_t size = 0;

  void serialize(auto& ar) {
    ar(field("hash", hash), field("size", size, within(1, kMaxLevelBlobSize)));
  }
};

struct Welcome {
  ResumeToken resume{};
  Tick tick = 0;  // the server's, and also the number of the first snapshot
  std::uint16_t tick_rate = kDefaultTickRate;
  std::vector<BlobInfo> blobs;  // the level, then each model
  std::vector<std::string> offered;
  Aids forbidden_aids;
  std::uint32_t player = 0;

  void serialize(auto& ar) {
    ar(field("resume", resume), field("tick", tick, kTickRule),
       field("tick_rate", tick_rate, within(kMinTickRate, kMaxTickRate)),
       field("blobs", blobs, any().at_most(kMaxModels + 1)), field("offered", offered),
       field("forbidden_aids", forbidden_aids), field("player", player));
  }
};

// The answers to fetches come in order, so a chunk need not say what it is part of.
struct Chunk {
  Bytes bytes;

  void serialize(auto& ar) { ar(field("bytes", bytes, any().at_most(kMaxChunkSize))); }
};

// The next model, which a `ReplaceModel` command will put to use, or a piece of it.
struct NewModel {
  static constexpr std::size_t kMaxSize = std::size_t{128} << 10;
  Bytes blob;
  bool continues = false;  // in the next of these messages

  void serialize(auto& ar) {
    ar(field("blob", blob, any().at_most(kMaxSize)), field("continues", continues));
  }
};

enum class Presence : std::uint8_t {
  kHere,
  kAway,  // its connection was lost, and its vehicle waits for it
  kGone,
  kAi,  // no player, but a driver of the server's own
};
constexpr auto enum_names(Presence /*tag*/) {
  return std::to_array<std::string_view>({"here", "away", "gone", "ai"});
}

struct RosterEntry {
  std::uint32_t player = 0;
  Presence presence = Presence::kHere;
  std::string name;
  VehicleId vehicle = kNoVehicle;
  std::uint8_t seat = 0;
  bool locked = false;  // it keeps others out of that vehicle

  void serialize(auto& ar) {
    ar(field("player", player), field("presence", presence),
       field("name", name, any().at_most(kMaxNameSize)), field("vehicle", vehicle),
       field("seat", seat), field("locked", locked));
  }
};

// Players that are new to the client, or have changed.
struct Roster {
  std::vector<RosterEntry> entries;

  void serialize(auto& ar) { ar(field("entries", entries, any().at_most(kMaxListSize))); }
};

struct Chat {
  std::string from;
  std::string text;

  void serialize(auto& ar) {
    ar(field("from", from, any().at_most(kMaxNameSize)),
       field("text", text, any().at_most(kMaxChatSize)));
  }
};

struct Events {
  std::vector<Event> events;

  void serialize(auto& ar) { ar(field("events", events, any().at_most(kMaxListSize))); }
};

template <class Tag>
struct ReasonMessage {
  Reason reason;

  void serialize(auto& ar) { ar(field("reason", reason)); }
};
// Why the server is about to disconnect.
using Dismissal = ReasonMessage<struct DismissalTag>;
// Why the server did not do what the client asked. The session goes on.
using Refusal = ReasonMessage<struct RefusalTag>;
// A line of chat from the server itself.
using ServerNotice = ReasonMessage<struct ServerNoticeTag>;

// New alternatives go at the end, since the wire numbers them.
using ServerMessage = std::variant<ProtocolMismatch, Welcome, Chunk, NewModel, Command, Roster,
                                   Chat, Events, Refusal, Dismissal, ServerNotice, ValueChanges,
                                   TuningReply, AiDebugDraw, VehicleFilePath, Pause>;

Bytes encode_message(const ClientMessage& message);
Bytes encode_message(const ServerMessage& message);
// Nothing unless the bytes are exactly one message that keeps every rule.
std::optional<ClientMessage> decode_client_message(ByteView bytes);
std::optional<ServerMessage> decode_server_message(ByteView bytes);
// The protocol that a `Hello` of any version names, although the rest of it may not decode.
std::optional<std::uint16_t> protocol_of_hello(ByteView bytes);

}  // namespace switchback
