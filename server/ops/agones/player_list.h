// Keeps Agones' list of players the same as the server's, and never with more free places.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "server/ops/agones/sidecar_client.h"

namespace switchback {

// Agones refuses a larger capacity, unless its installation says otherwise.
inline constexpr std::size_t kMaxAgonesListSize = 1000;

class AgonesPlayerList {
 public:
  AgonesPlayerList(SidecarClient& sidecar, std::size_t capacity);

  // Makes one change at a time while `in_time`, and leaves the rest to a later call. Throws as the
  // sidecar does.
  void update(double now, std::span<const std::uint32_t> players,
              const std::function<bool()>& in_time);

 private:
  void request_capacity(double now);
  void change(std::span<const std::uint32_t> players, const std::function<bool()>& in_time);

  SidecarClient& sidecar_;
  std::size_t capacity_;
  SidecarClient::List listed_;  // as last read, with the changes since
  double read_at_ = 0;
  double resume_at_ = 0;
  double request_capacity_at_ = 0;
};

}  // namespace switchback
