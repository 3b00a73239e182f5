// A developer's requests to the server: to tune vehicles, and to draw what its AI intends.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "proto/messages/messages.h"

namespace switchback {

struct VehicleParams;

class TuningClient {
 public:
  enum class Access : std::uint8_t { kUnasked, kAsked, kGranted, kDenied };

  explicit TuningClient(std::function<void(const ClientMessage&)> send) : send_(std::move(send)) {}

  // Only the first call counts.
  void show_token(const std::string& token);
  Access access() const { return access_; }
  // Asks the server to give these parameters to every vehicle of this one's model. They arrive as a
  // reloaded file's do. Returns false, and does nothing, without access or while it is `waiting`.
  bool tune(VehicleId vehicle, const VehicleParams& params);
  bool waiting() const { return waiting_; }
  // Why the server refused the token or the last tuning, if it did.
  const std::optional<Reason>& refusal() const { return refusal_; }

  // The file that a server on this machine read a vehicle from. It is empty until the answer comes,
  // and for good if the player may not know.
  void ask_for_file(VehicleId vehicle) { send_(AskVehicleFile{vehicle}); }
  std::string file_of(VehicleId vehicle) const {
    return file_.vehicle == vehicle ? file_.path : "";
  }

  void want_debug_draw(bool wanted);
  // The latest, once one has come, and for as long as it is wanted.
  const std::optional<AiDebugDraw>& debug_draw() const { return debug_draw_; }

  // For the connection.
  void poll(double now);
  void receive(const TuningReply& reply);
  void receive(const AiDebugDraw& debug_draw);
  void receive(const VehicleFilePath& file) { file_ = file; }

 private:
  std::function<void(const ClientMessage&)> send_;
  Access access_ = Access::kUnasked;
  bool waiting_ = false;
  std::optional<Reason> refusal_;
  VehicleFilePath file_;
  bool wants_debug_draw_ = false;
  bool debug_draw_asked_ = false;
  std::optional<double> asked_at_;
  std::optional<AiDebugDraw> debug_draw_;
};

}  // namespace switchback
