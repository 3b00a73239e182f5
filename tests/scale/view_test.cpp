// When a client's view is chosen again.
#include <gtest/gtest.h>

#include <map>

#include "common/platform/task_scheduler.h"
#include "server/authority/replication/snapshot_stream.h"

namespace switchback {
namespace {

// One client at the origin, who reads and acknowledges every snapshot.
struct Viewer {
  void add(std::uint32_t id, double x) {
    state.vehicles.push_back({.id = VehicleId{id}, .body = {.position = {x, 0, 0}}});
  }
  // Where the next snapshot shows each vehicle.
  std::map<std::uint32_t, double> look(int rate = 20) {
    state.tick += 60 / rate;
    log.record(state, {}, workers);
    scratch.prepare(log);
    const Snapshot* snapshot = reader.read(stream.write({.history = log,
                                                         .settings = settings,
                                                         .exact = {},
                                                         .rate = rate,
                                                         .budget = 1000,
                                                         .max_size = 1000},
                                                        scratch));
    std::map<std::uint32_t, double> shown;
    if (snapshot == nullptr) return shown;
    stream.acknowledge({snapshot->header.sequence, 1});
    for (const Update& update : snapshot->updates) {
      shown[number_of(update.state.id)] = update.state.body.position.x;
    }
    return shown;
  }

  AuthoritySettings settings;
  TaskScheduler workers{1};
  WorldState state;
  StateHistory log{60};
  SnapshotStream stream{0, settings.interest};
  SnapshotStream::Scratch scratch;
  SnapshotReader reader{0, 60};
};

TEST(View, FollowsWhatIsNearAtOnceAndTheRestWithinAFifthOfASecond) {
  using Shown = std::map<std::uint32_t, double>;
  // The views that come by the clock fall at each place in the story.
  for (int wait = 1; wait <= 4; ++wait) {
    Viewer viewer;
    viewer.add(1, 5000);
    viewer.add(2, 20);
    for (int i = 0; i < wait; ++i) EXPECT_EQ(viewer.look(), (Shown{{2, 20}}));
    viewer.add(3, 90);
    EXPECT_EQ(viewer.look(), (Shown{{2, 20}, {3, 90}}));
    viewer.state.vehicles.erase(viewer.state.vehicles.begin());
    EXPECT_EQ(viewer.look(), (Shown{{2, 20}, {3, 90}})) << "one out of view has gone";
    viewer.state.vehicles[0].body.position.x = 4000;
    ++viewer.state.vehicles[0].respawns;
    EXPECT_EQ(viewer.look(), (Shown{{3, 90}}));
    viewer.state.vehicles.pop_back();
    viewer.add(4, 250);
    EXPECT_EQ(viewer.look().count(3), 0);
    viewer.add(5, 280);
    for (int i = 0; i < 3; ++i) viewer.look();
    EXPECT_EQ(viewer.look(), (Shown{{4, 250}, {5, 280}}));
    viewer.add(6, 290);
    EXPECT_EQ(viewer.look(5).count(6), 1) << "at a lowered rate";
  }
}

}  // namespace
}  // namespace switchback
