#include <enet/enet.h>
#include <linux/filter.h>
#include <netinet/udp.h>
#include <sys/socket.h>

#include <array>
#include <cstdint>

#include "common/platform/socket_tuning.h"

namespace switchback {

void filter_unreadable_datagrams(SocketHandle socket) {
  // A filter sees the UDP header too, and returns how many bytes to keep.
  constexpr std::uint32_t kHeader = sizeof(udphdr);
  constexpr std::uint32_t kLongest = kHeader + ENET_PROTOCOL_MAXIMUM_MTU;
  std::array<sock_filter, 6> steps{
      {BPF_STMT(BPF_LD | BPF_W | BPF_LEN, 0), BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, kHeader, 1, 0),
       BPF_STMT(BPF_RET | BPF_K, 0), BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, kLongest, 0, 1),
       BPF_STMT(BPF_RET | BPF_K, kHeader + 1), BPF_STMT(BPF_RET | BPF_K, kLongest)}};
  const sock_fprog program{steps.size(), steps.data()};
  setsockopt(static_cast<int>(socket), SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program);
}

}  // namespace switchback
