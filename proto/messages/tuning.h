// The messages by which a holder of the admin token changes a vehicle's parameters.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "common/core/bytes.h"
#include "common/core/error_code.h"
#include "common/core/field.h"
#include "common/core/ids.h"

namespace switchback {

// In bytes. A shorter token could be guessed.
inline constexpr std::size_t kMinAdminTokenSize = 16;
inline constexpr std::size_t kMaxAdminTokenSize = 256;

// From a client, once in a connection.
struct ShowToken {
  std::string token;

  void serialize(auto& ar) { ar(field("token", token, any().at_most(kMaxAdminTokenSize))); }
};

// New parameters for every vehicle of this one's model, or a piece of them: a blob with no look.
// Parameters hold no paths, so this cannot make a server read a file.
struct Tune {
  static constexpr std::size_t kPieceSize = 1024;
  static constexpr std::size_t kMaxBlobSize = 16 * kPieceSize;

  VehicleId vehicle = kNoVehicle;
  Bytes piece;
  bool continues = false;  // in the next of these messages

  void serialize(auto& ar) {
    ar(field("vehicle", vehicle), field("piece", piece, any().at_most(kPieceSize)),
       field("continues", continues));
  }
};

// From a client. Only a holder of the admin token on the server's own machine gets an answer.
struct AskVehicleFile {
  VehicleId vehicle = kNoVehicle;

  void serialize(auto& ar) { ar(field("vehicle", vehicle)); }
};

struct VehicleFilePath {
  static constexpr std::size_t kMaxSize = 4096;

  VehicleId vehicle = kNoVehicle;
  std::string path;  // absolute

  void serialize(auto& ar) {
    ar(field("vehicle", vehicle), field("path", path, any().at_most(kMaxSize)));
  }
};

// The server's answer to a `ShowToken`, and to each whole `Tune`.
struct TuningReply {
  std::optional<Reason> refusal;

  void serialize(auto& ar) { ar(field("refusal", refusal)); }
};

}  // namespace switchback
