// Answers fetches, in turn and at a bounded rate, so that joiners cannot crowd out the snapshots.
#include <algorithm>

#include "server/authority/host.h"

namespace switchback {
namespace {

// A client that fetches faster than it acknowledges waits until its link has drained.
constexpr std::size_t kMaxQueued = 128 << 10;

// Returns whether there was one to send.
bool send_chunk(Host& host, PeerId peer, Client& client) {
  if (client.fetches.empty()) return false;
  const auto info = host.transport.info(peer);
  if (!info || info->backlog > kMaxQueued) return false;
  ByteView& range = client.fetches.front();
  const ByteView part = range.first(std::min(range.size(), kMaxChunkSize));
  host.transport.send(peer, Channel::kContent, encode_message(Chunk{{part.begin(), part.end()}}));
  host.content_allowance -= static_cast<double>(part.size() + host.transport.overhead());
  range = range.subspan(part.size());
  if (range.empty()) client.fetches.pop_front();
  return true;
}

}  // namespace

void send_content(Host& host) {
  const double per_tick = host.settings.content_kbits * 125 / host.settings.tick_rate;
  host.content_allowance = std::min(host.content_allowance + per_tick, per_tick);

  std::vector<std::pair<const PeerId, Client>*> waiting;
  for (auto& entry : host.clients.entries()) {
    if (!entry.second.fetches.empty()) waiting.push_back(&entry);
  }
  std::ranges::rotate(waiting, std::ranges::find_if(waiting, [&](const auto* entry) {
                        return entry->first > host.last_served;
                      }));
  while (!waiting.empty()) {
    std::erase_if(waiting, [&](auto* entry) {
      if (host.content_allowance <= 0 || !send_chunk(host, entry->first, entry->second))
        return true;
      host.last_served = entry->first;
      return false;
    });
  }
}

}  // namespace switchback
