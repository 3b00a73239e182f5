// Best laps in the server's database, and their proof.
#include <gmock/gmock.h>

#include "common/ai/atlas.h"
#include "server/ops/store/store.h"
#include "server/ops/store/trial_tables.h"
#include "server/tools/lab/lap_recording.h"
#include "server/tools/lab/replay.h"
#include "server/tools/lab/stored_laps.h"
#include "tests/modes/time_trial/trial_session.h"
#include "tests/support/process/files.h"

namespace switchback {
namespace {

using testing::HasSubstr;

class StoredLaps : public testing::Test {
 protected:
  // The store answers in turn, so an answer to this comes after that to the mode.
  static SessionClient& join(TrialSession& session, Store& store, const Identity& identity) {
    SessionClient& client = session.join("", {.name = "Ada"}, identity);
    session.run(0.5);
    store.load_trial_bests({}).wait();
    session.run(0.5);
    return client;
  }
  // Over a bad link, with a dent on the way, and through an opponent.
  double drive_a_lap_of_the_eight() {
    Store store(folder.path());
    TrialSession session(eight_level(), &store, 1, {"banger"});
    SessionClient& client = session.join(kLossyLink, {.name = "Ada"}, ada);
    Driver driver(1);
    driver.race(session.match.ai_drivers().atlas()->race_line(), 0.8);
    client.after_tick = [&](SessionClient& self) {
      self.input = driver.drive(*self.replica->world(), self.id(),
                                std::array{ObservedVehicle{&self.own().state}});
    };
    session.run(20);
    session.authority.apply(AddDamage{client.id(), 300});
    session.run_until([&] { return !ghosts_of(client).empty(); }, 100);
    return std::stod(card_value(client, "best").substr(2));
  }
  tables::TrialLapWithContent first_lap() const {
    sqlite::Connection database(folder.path("server.db"), {});
    return tables::read_trial_lap(database, 1);
  }

  TemporaryDirectory folder;
  const Identity ada = generate_identity();
};

TEST_F(StoredLaps, BelongToAKeyALevelAndAVehicleAndOutliveTheServer) {
  folder.write("server.db", read_text(source_path("tests/release/0.1.0/server.db")));
  EXPECT_THAT(stored_laps({folder.path()}), testing::EndsWith("driven\n"));
  const Identity bo = generate_identity();
  std::string fast;
  std::string slow;
  {
    Store store(folder.path());
    TrialSession session(sprint_level(), &store);
    SessionClient& first = join(session, store, ada);
    session.sprint(first, 0.5F);
    session.sprint(first, 1);
    fast = card_value(first, "best");
    SessionClient& second = join(session, store, bo);
    session.sprint(second, 0.5F);
    slow = card_value(second, "best");
  }
  Store store(folder.path());
  EXPECT_EQ(store.best_laps().size(), 1U) << "the release's";
  TrialSession session(sprint_level(), &store, 0, {"truck", "sedan"});
  EXPECT_TRUE(ghosts_of(join(session, store, ada)).empty()) << "in a truck";

  TrialSession again(sprint_level(), &store);
  const SessionClient& second = join(again, store, bo);
  EXPECT_EQ(card_value(second, "best"), slow);
  EXPECT_EQ(card_value(second, "server_best"), fast);
  EXPECT_EQ(ghosts_of(second).size(), 2U);
  EXPECT_EQ(ghosts_of(join(again, store, ada)).size(), 1U) << "her own is the server's";

  Level edited = sprint_level();
  edited.routes[0].width += 1;
  TrialSession elsewhere(edited, &store);
  EXPECT_TRUE(ghosts_of(join(elsewhere, store, ada)).empty());
  EXPECT_EQ(std::ranges::count(stored_laps({folder.path()}), '\n'), 3);
}

TEST_F(StoredLaps, TheLabProvesALapsTimeFromItsInputs) {
  const std::string time = lap_time_text(std::llround(1000 * drive_a_lap_of_the_eight()));
  EXPECT_THAT(stored_laps({folder.path()}), HasSubstr(time));
  const std::string file = folder.path("lap.sbrec");
  stored_laps({folder.path(), 1, file});
  const ReplayResult result = replay(file, true);
  EXPECT_TRUE(result.agrees) << result.report;
  EXPECT_THAT(result.report, HasSubstr("and the lap takes " + time));

  const auto stored = first_lap();
  const TrialLap& lap = stored.lap;
  const auto has_changes = [](const TrialLap::Step& step) { return !step.changes.empty(); };
  EXPECT_TRUE(std::ranges::any_of(lap.steps, has_changes));
  const auto objection = [&](const TrialLap& forged) {
    write_lap_recording(file, forged, stored.level_blob, stored.vehicle_blob);
    const ReplayResult verdict = replay(file, true);
    return verdict.agrees ? "" : verdict.report;
  };
  TrialLap forged = lap;
  forged.splits.back() -= 1;
  EXPECT_THAT(objection(forged), HasSubstr("not verified: the lap takes " + time));
  forged = lap;
  forged.steps[1].changes.emplace_back(Push{lap.start.id, {1, 0, 0}});
  EXPECT_THAT(objection(forged), HasSubstr("from outside"));
  forged = lap;
  forged.last_tick -= 1;
  EXPECT_THAT(objection(forged), HasSubstr("no whole lap"));
  forged = lap;
  ++forged.physics_version;
  EXPECT_THROW(objection(forged), InputError);
}

TEST_F(StoredLaps, ADamagedLapIsLeftOutAndTheNextTakesItsPlace) {
  EXPECT_THROW(stored_laps({folder.path()}), InputError) << "no database";
  Store store(folder.path());
  {
    TrialSession session(sprint_level(), &store);
    session.sprint(join(session, store, ada), 1);
    store.load_trial_bests({}).wait();
  }
  EXPECT_THROW(stored_laps({folder.path(), 2, folder.path("none.sbrec")}), InputError);
  sqlite::Connection(folder.path("server.db"), [](double) {
    return true;
  }).run("UPDATE trial_laps SET data = substr(data, 1, 200)");
  EXPECT_THROW(stored_laps({folder.path(), 1, folder.path("damaged.sbrec")}), InputError);
  TrialSession session(sprint_level(), &store);
  SessionClient& client = join(session, store, ada);
  EXPECT_TRUE(ghosts_of(client).empty());
  session.sprint(client, 0.5F);
  store.load_trial_bests({}).wait();
  EXPECT_THAT(stored_laps({folder.path()}), HasSubstr(card_value(client, "best")));
}

}  // namespace
}  // namespace switchback
