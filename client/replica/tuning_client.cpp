#include "client/replica/tuning_client.h"

#include <algorithm>

#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

constexpr double kDebugDrawInterval = 0.1;  // s

}  // namespace

void TuningClient::show_token(const std::string& token) {
  if (access_ != Access::kUnasked) return;
  access_ = Access::kAsked;
  send_(ShowToken{token.substr(0, kMaxAdminTokenSize)});
}

bool TuningClient::tune(VehicleId vehicle, const VehicleParams& params) {
  if (access_ != Access::kGranted || waiting_) return false;
  VehicleParams bare = params;
  bare.look = nullptr;
  const Bytes blob = pack_vehicle(bare);
  if (blob.size() > Tune::kMaxBlobSize) {
    refusal_ = ErrorCode::kTuningTooLarge;
    return true;
  }
  for (ByteView rest = blob; !rest.empty();) {
    const ByteView piece = rest.first(std::min(rest.size(), Tune::kPieceSize));
    rest = rest.subspan(piece.size());
    send_(Tune{vehicle, {piece.begin(), piece.end()}, !rest.empty()});
  }
  waiting_ = true;
  return true;
}

void TuningClient::want_debug_draw(bool wanted) {
  wants_debug_draw_ = wanted;
  if (!wanted) debug_draw_.reset();
}

void TuningClient::poll(double now) {
  if (!wants_debug_draw_ || debug_draw_asked_ || (debug_draw_ && !debug_draw_->allowed)) return;
  if (asked_at_ && now < *asked_at_ + kDebugDrawInterval) return;
  asked_at_ = now;
  debug_draw_asked_ = true;
  send_(AskAiDebugDraw{});
}

void TuningClient::receive(const TuningReply& reply) {
  refusal_ = reply.refusal ? std::optional(plain_reason(*reply.refusal)) : std::nullopt;
  waiting_ = false;
  if (access_ == Access::kAsked) access_ = refusal_ ? Access::kDenied : Access::kGranted;
}

void TuningClient::receive(const AiDebugDraw& debug_draw) {
  debug_draw_asked_ = false;
  if (wants_debug_draw_) debug_draw_ = debug_draw;
}

}  // namespace switchback
