// Thousands of players come and go in virtual time, and neither the server nor a client that stays
// holds on to anything of theirs.
#include <gtest/gtest.h>
#include <malloc.h>

#include <deque>

#include "client/replica/content_cache.h"
#include "tests/modes/match_session.h"

namespace switchback {
namespace {

constexpr std::size_t kVisitorsAtOnce = 6;
constexpr int kTicksBetweenJoins = 5;
constexpr int kWarmUpJoins = 2500;  // until pools have grown to the largest pile-up
constexpr int kJoins = 2000;

// Under a sanitizer, which has a heap of its own, this stays the same.
double heap_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

class Churn : public testing::TestWithParam<const char*> {
 protected:
  // Each has a key and an address of its own, and every twentieth leaves with no goodbye.
  void pass_through(int count) {
    const std::array<const char*, 3> vehicles{"sedan", "motorcycle", "trailer"};
    for (int i = 0; i < count; ++i) {
      ++joins;
      SessionClient& visitor = session.connect(
          "", {.vehicle = vehicles[joins % 3], .light = true, .cache = cache}, 0x0a000000 + joins);
      visitor.input.throttle = 1;
      visitors.push_back(&visitor);
      SessionClient* leaver = visitors.size() > kVisitorsAtOnce ? visitors.front() : nullptr;
      if (leaver != nullptr) drove += leaver->id() != kNoVehicle ? 1 : 0;
      if (leaver != nullptr && joins % 20 != 0) leaver->replica->leave();
      for (int tick = 0; tick < kTicksBetweenJoins; ++tick) session.tick();
      if (leaver == nullptr) continue;
      session.kill(*leaver);
      visitors.pop_front();
    }
  }

  // Until the last seat that was kept has been given up.
  void empty_out() {
    for (SessionClient* visitor : visitors) session.kill(*visitor);
    visitors.clear();
    session.run(kPeerTimeout + AuthoritySettings().grace_seconds + 2);
  }

  MatchSession session{eight_level(), {GetParam()}, {"sedan", "motorcycle", "trailer"}, 20};
  std::shared_ptr<ContentCache> cache = std::make_shared<ContentCache>();
  std::deque<SessionClient*> visitors;
  std::uint32_t joins = 0;
  int drove = 0;
};

TEST_P(Churn, LeavesTheHeapLevel) {
  const SessionClient& resident = session.join("", {.cache = cache});
  pass_through(kWarmUpJoins);
  empty_out();
  const double warm = heap_in_use();
  pass_through(kJoins);
  empty_out();

  EXPECT_GT(drove, kJoins);
  EXPECT_EQ(session.authority.players().size(), 1U);
  EXPECT_EQ(session.world().state().vehicles.size(), 1U);
  EXPECT_EQ(resident.replica->phase(), Phase::kPlaying);
  EXPECT_EQ(resident.replica->players().size(), 1U);
  // The least that a map could keep for each player is a node of 48 bytes.
  EXPECT_LT(heap_in_use() - warm, 32.0 * kJoins);
}

INSTANTIATE_TEST_SUITE_P(DeepModes, Churn, testing::Values("free", "race"));

}  // namespace
}  // namespace switchback
