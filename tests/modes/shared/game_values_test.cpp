// Game values on their way to clients and recordings, and what every mode brings.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "proto/recording/playback.h"
#include "proto/recording/recorder.h"
#include "tests/modes/match_session.h"
#include "tests/support/process/files.h"

namespace switchback {
namespace {

TEST(GameValues, ReachTheirAudienceAndLateJoinersOverABadLink) {
  MatchSession session(plane_level(), {});
  const SessionClient& driver = session.join(kLossyLink);
  GameValues& values = session.authority.values();
  const ValueOwner car = of_vehicle(driver.id());
  const ValueOwner player = of_player(session.authority.driver_of(driver.id()));
  values.set(car, "public", 1);
  values.set(car, "crew", 2, Audience::kOwner);
  values.set(player, "own", 3, Audience::kOwner);
  values.set(kOfWorld, "secret", 4, Audience::kNobody);
  const SessionClient& other = session.join(kLossyLink);
  const SessionClient& watcher = session.join(kLossyLink, {.spectate = true});
  watcher.replica->watch(driver.id());
  session.run(2);
  const auto seen_by = [&](const SessionClient& client) {
    const GameValues& copy = values_of(client);
    return std::vector{copy.get(car, "public"), copy.get(car, "crew"), copy.get(player, "own"),
                       copy.get(kOfWorld, "secret")};
  };
  EXPECT_EQ(seen_by(driver), (std::vector<Value>{1, 2, 3, {}}));
  EXPECT_EQ(seen_by(other), (std::vector<Value>{1, {}, {}, {}}));
  EXPECT_EQ(seen_by(watcher), (std::vector<Value>{1, 2, {}, {}}));

  watcher.replica->watch(other.id());
  values.set(car, "crew", 5, Audience::kOwner);
  session.run(2);
  EXPECT_EQ(seen_by(driver)[1], Value(5));
  EXPECT_EQ(seen_by(watcher), seen_by(other));
}

TEST(GameValues, AChangeOfModeLeavesOnlyTheNewModesValuesAndText) {
  MatchSession session(eight_level(), racing(2));
  const SessionClient& client = session.join();
  session.run(1);
  EXPECT_EQ(values_of(client).get(kOfCatalogs, "en")["wrong_way"], Value("Wrong way"));
  session.match.change_mode("free");
  session.run(1);
  EXPECT_EQ(values_of(client).get(kOfCatalogs, "en"), catalogs_of(find_mode("free")).at("en"));
  EXPECT_EQ(values_of(client).get(kOfWorld, "mode"), Value("free"));
  EXPECT_EQ(values_of(client).list(ValueScope::kWorld).size(), 2U) << "the mode and its controls";
  EXPECT_TRUE(values_of(client).list(ValueScope::kVehicle).empty());
}

TEST(GameValues, ARecordingHasThemAtEveryTickInAnyOrder) {
  const TemporaryDirectory folder;
  MatchSession session(eight_level(), racing(3));
  const auto rows_in = [](const GameValues& values) {
    std::vector<Value> all{values.get(kOfWorld, "round"), values.get(kOfCatalogs, "en")};
    for (const GameValues::Entry& entry : values.list(ValueScope::kVehicle))
      all.push_back(entry.value);
    return all;
  };
  std::map<Tick, std::vector<Value>> truth;
  {
    const Authority& authority = session.authority;
    Recorder recorder(folder.path("race.sbrec"), {}, authority.blobs()[0], false);
    recorder.add_model(authority.blobs()[1]);
    recorder.add_tick(session.world().state());
    session.observe = [&] {
      recorder.add_tick(session.world().state(), {}, {}, authority.value_changes());
      truth[session.world().tick()] = rows_in(authority.values());
    };
    session.run(20);
  }
  ASSERT_NE(truth.at(100), truth.at(1100));
  const Recording recording(folder.path("race.sbrec"));
  Playback playback(recording);
  for (Tick i = 0; i < 400; ++i) {
    const Tick tick = 1 + (i < 100 ? 290 + i : i * 577 % 1200);
    ASSERT_EQ(rows_in(playback.values_at(tick)), truth.at(tick)) << tick;
  }
  std::ptrdiff_t catalogs = 0;
  for (Tick tick = 0; tick <= 1200; ++tick)
    catalogs += std::ranges::count_if(playback.find(tick)->values, is_of_catalog);
  EXPECT_EQ(catalogs, 2 * 2);  // each language, when it is set and at the next segment's start
}

TEST(Registry, EachModeHasTheSameTextsInEveryLanguage) {
  for (const ModeEntry& mode : modes()) {
    const auto keys_of = [&](const char* language) {
      std::vector<std::string> keys;
      const Value texts = catalogs_of(mode).at(language);
      for (const auto& [key, text] : *texts.get_if<Value::Table>()) keys.push_back(key);
      return keys;
    };
    EXPECT_THAT(keys_of("en"), testing::Contains("title")) << mode.name;
    EXPECT_EQ(keys_of("en"), keys_of("zh-Hant")) << mode.name;
    for (const ModeOption& option : mode.options)
      EXPECT_THAT(keys_of("en"), testing::Contains("option." + std::string(option.name)));
  }
}

}  // namespace
}  // namespace switchback
