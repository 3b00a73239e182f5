// The user's own things, the choices that they take part in, and the folder of replays.
#include <gmock/gmock.h>

#include <filesystem>

#include "client/desktop/menu/game_setup.h"
#include "client/desktop/menu/replay_folder.h"
#include "common/assets/assets.h"
#include "tests/support/process/process.h"

namespace switchback::desktop {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsSupersetOf;

class MyThings : public testing::Test {
 protected:
  static std::string car_named(const std::string& name) {
    std::string text(
        std::ranges::find(embedded_assets(), "vehicles/sedan.toml", &Asset::path)->bytes);
    const std::size_t at = text.find("\"Sedan\"");
    return text.replace(at + 1, 5, name);
  }
  static std::string level_named(const std::string& name) {
    return "format = 1\n" + (name.empty() ? "" : "name = '" + name + "'\n") +
           "[terrain]\nsize_m = [99, 99]\n";
  }

  Library::Outcome settle() {
    Library::Outcome last;
    EXPECT_TRUE(wait_until([&] {
      last = library.poll().value_or(last);
      return !library.is_busy();
    }));
    return last;
  }
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const LibraryItem& item : library.items()) all.push_back(item.name);
    return all;
  }

  TemporaryDirectory folder;
  TemporaryDirectory downloads;
  Library library{folder.path()};
  Settings settings;
};

TEST_F(MyThings, AreListedByKindUnderTheirOwnNamesAndABrokenOneSaysWhy) {
  folder.write("vehicles/b.toml", car_named("Quick"));
  folder.write("vehicles/van/van.toml", car_named("貨車"));
  folder.write("vehicles/notes.txt", "");
  folder.write("vehicles/bad.toml", "format = 1\n[body]\nmass_kg = -1\n");
  folder.write("levels/monza/level.toml", level_named("Monza"));
  folder.write("levels/yard/level.toml", level_named(""));
  settle();
  EXPECT_THAT(names(), ElementsAre("bad", "Quick", "貨車", "Monza", "yard"));
  EXPECT_THAT(library.items().front().error, HasSubstr("bad.toml"));
  EXPECT_EQ(library.usable(LibraryItem::Kind::kVehicle).size(), 2);
}

TEST_F(MyThings, ADroppedFileIsLinkedOnceAndStaysWhenItIsForgotten) {
  const std::string file = downloads.write("it's \"mine\".toml", car_named("Mine"));
  library.add(file);
  library.add(file);
  settle();
  ASSERT_THAT(scan_library(folder.path(), {}), ElementsAre(Field(&LibraryItem::path, file)));
  library.remove_link(library.items().front().link);
  settle();
  EXPECT_THAT(names(), testing::IsEmpty());
  EXPECT_TRUE(std::filesystem::exists(file));
}

TEST_F(MyThings, ABadDropIsRefusedWithItsCauseAndADamagedListIsKept) {
  const auto error_of = [&](const std::string& path) {
    try {
      return add_to_library(folder.path(), path);
    } catch (const std::runtime_error& error) {
      return std::string(error.what());
    }
  };
  EXPECT_THAT(error_of(downloads.path()), HasSubstr("holds no vehicle, level or mode"));
  EXPECT_THAT(error_of(downloads.write("a.toml", level_named("A") + "cell_m = -1\n")),
              HasSubstr("cell_m"));
  EXPECT_FALSE(std::filesystem::exists(folder.path("library.toml")));
  folder.write("library.toml", "files = [");
  EXPECT_THAT(error_of(downloads.write("b.toml", level_named("B"))), HasSubstr("library.toml"));
  EXPECT_EQ(read_text(folder.path("library.toml")), "files = [");
}

TEST_F(MyThings, OnesOwnServerOffersThemAndAnotherIsAskedForItsDefault) {
  const std::string tune = folder.write("vehicles/tune.toml", car_named("Tune"));
  const std::string namesake = folder.write("vehicles/truck.toml", car_named("Pickup"));
  settle();
  GameSetup setup(settings, library, {{{"roam"}}});
  setup.choose(*library.find(tune));
  EXPECT_THAT(setup.server_flags(),
              IsSupersetOf({"--vehicle=" + tune, std::string("--vehicle=truck"),
                            std::string("--ai-vehicle=tune")}));
  EXPECT_EQ(setup.vehicle_to_ask_for(true), "tune");
  EXPECT_EQ(setup.vehicle_to_ask_for(false), "");

  setup.choose(*library.find(namesake));
  EXPECT_THAT(setup.server_flags(), testing::Contains("--vehicle=" + namesake));
  EXPECT_THAT(setup.server_flags(), testing::Not(testing::Contains("--vehicle=truck")));
}

TEST_F(MyThings, AModesLevelAndVehicleComeWithItAndThePlayersReturnAfterIt) {
  ListedMode laps{{"laps"}, "circuit"};
  laps.needs_course = true;
  laps.options.push_back({{"count"}});
  GameSetup setup(settings, library, {{{"roam"}}, laps, {{"wreck"}, "scrapyard", "banger"}});
  setup.settle();
  EXPECT_EQ(settings.host.mode, "laps");
  EXPECT_EQ(settings.host.level, "circuit");
  setup.set_option("count", "5");
  EXPECT_THAT(setup.server_flags(), testing::Contains("--count=5"));

  setup.choose_level("valley");
  setup.choose_vehicle("truck");
  setup.choose_mode("wreck");
  EXPECT_EQ(settings.host.level + " " + settings.vehicle, "scrapyard banger");
  setup.choose_mode("laps");
  EXPECT_EQ(settings.host.level + " " + settings.vehicle, "valley truck");
}

TEST_F(MyThings, ARaceIsOfferedOnlyLevelsWithACourseAndAFileThatIsGoneIsForgotten) {
  const std::string yard = folder.write("levels/yard.toml", level_named("Yard"));
  const std::string tune = folder.write("vehicles/tune.toml", car_named("Tune"));
  settle();
  ListedMode laps{{"laps"}, "circuit"};
  laps.needs_course = true;
  GameSetup setup(settings, library, {{{"roam"}}, laps});
  setup.settle();
  EXPECT_THAT(setup.levels(), IsSupersetOf({"circuit", "coast", "rally", "valley"}));
  EXPECT_THAT(setup.levels(), testing::Each(testing::Not(testing::AnyOf("stadium", yard))));
  setup.choose(*library.find(yard));
  setup.choose(*library.find(tune));
  EXPECT_EQ(settings.host.mode, "roam");
  setup.choose_mode("laps");
  EXPECT_EQ(settings.host.level, "circuit");

  setup.choose_mode("roam");
  std::filesystem::remove(yard);
  std::filesystem::remove(tune);
  setup.settle();
  EXPECT_EQ(settings.host.level + " " + settings.vehicle, "valley sedan");
}

TEST(ReplayFolder, KeepsTheLatestThatFitAndNoOtherFileIsTouched) {
  const TemporaryDirectory folder;
  constexpr std::time_t kHour = 3600;
  for (const std::time_t hour : {100, 101, 102}) {
    const std::filesystem::path path =
        new_replay_path(folder.path(), hour * kHour, "laps", "../A, B: " + std::to_string(hour));
    ASSERT_EQ(path.parent_path(), folder.path());
    folder.write(path.filename().string(), std::string(400, 'x'));
  }
  const std::string own = folder.write("my best race.sbrec", std::string(4000, 'x'));
  const std::string name =
      std::filesystem::path(list_replays(folder.path()).at(2).path).stem().string();
  const std::string copy = folder.write(name + " (copy).sbrec", std::string(400, 'x'));
  const std::string marked = folder.write(std::string(name).insert(30, "!") + ".sbrec", "x");
  limit_replays(folder.path(), 1000);
  EXPECT_THAT(list_replays(folder.path()),
              ElementsAre(Field(&StoredReplay::level, ".. A  B  102"),
                          Field(&StoredReplay::level, ".. A  B  101"),
                          Field(&StoredReplay::own_name, "my best race"), testing::_, testing::_));
  EXPECT_EQ(list_replays(folder.path()).front().mode, "laps");
  limit_replays(folder.path(), 100);
  EXPECT_EQ(list_replays(folder.path()).front().level, ".. A  B  102");
  EXPECT_EQ(list_replays(folder.path()).size(), 4);
  for (const std::string& kept : {own, copy, marked}) EXPECT_TRUE(std::filesystem::exists(kept));
}

}  // namespace
}  // namespace switchback::desktop
