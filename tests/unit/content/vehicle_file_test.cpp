#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "common/content/load.h"
#include "tests/support/process/files.h"
#include "tests/unit/content/refusal.h"

namespace switchback {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kCart = R"(format = 1
name = "Café cart"
kind = "wheeled"
[body]
mass_kg = 400
size_m = [2.5, 1.2, 1.1]
center_of_mass_height_m = 0.45
[tire]
radius_m = 0.25
[[axle]]
x_m = 0.8
track_m = 1
spring_n_per_m = 9000
damper_ns_per_m = 700
travel_m = 0.25
[[axle]]
x_m = -0.8
track_m = 1.1
spring_n_per_m = 9500
damper_ns_per_m = 750
travel_m = 0.26
driven = true
differential.type = "locked"
[motor]
top_speed_mps = 12
torque_nm = 300
power_curve = [[0, 1], [1, 0.5]]
)";

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result(text);
  for (auto at = result.find(from); at != std::string::npos;
       at = result.find(from, at + to.size())) {
    result.replace(at, from.size(), to);
  }
  return result;
}

std::string refusal(const std::string& text) {
  return refusal_of([&] { parse_vehicle(text, "cart.toml"); });
}

TEST(VehicleFile, EveryKindOfFieldIsReadAndTheRestKeepTheirDefaults) {
  const VehicleParams cart = parse_vehicle(kCart, "cart.toml");
  EXPECT_EQ(cart.name, "Café cart");
  EXPECT_EQ(cart.body.mass_kg, 400);
  EXPECT_EQ(cart.body.size_m, (Vec3{2.5, 1.2, 1.1}));
  EXPECT_FALSE(cart.body.inertia_kgm2);
  const auto& wheeled = std::get<WheeledParams>(cart.kind);
  ASSERT_EQ(wheeled.axles.size(), 2U);
  EXPECT_TRUE(wheeled.axles[1].driven);
  EXPECT_EQ(wheeled.axles[0].differential.type, DifferentialType::kOpen);
  EXPECT_EQ(wheeled.axles[1].differential.type, DifferentialType::kLocked);
  EXPECT_EQ(wheeled.motor.value_or(MotorParams{}).power_curve, (Curve{{0, 1}, {1, 0.5}}));
  EXPECT_FALSE(wheeled.engine);
}

TEST(VehicleFile, AMistakeGetsOneMessageWithItsLineKeyAndReason) {
  struct Case {
    const char* from;
    const char* to;
    const char* message;
  };
  for (const Case& mistake : std::initializer_list<Case>{
           {"= 400", "= -4", "5: body.mass_kg: must be from 0.1 to 1000000, not -4"},
           {"= 400", "= nan", "5: body.mass_kg: must be a finite number"},
           {"= 400", "= \"400\"", "5: body.mass_kg: must be a number, not the text \"400\""},
           {"= 400", "= 400,5", "5: \"mass_kg = 400,5\" is not valid TOML; write a number with a"},
           {"\"wheeled\"", "“wheeled”", "3: \"kind = “wheeled”\" is not valid TOML; use straight"},
           {"mass_kg", "mass_lb", "5: body.mass_lb: unknown key; did you mean \"mass_kg\"?"},
           {"mass_kg", "Mass", "5: body.Mass: unknown key; did you mean \"mass_kg\"?"},
           {"mass_kg = 400", "", "4: body.mass_kg: is missing"},
           {"[tire]", "[tyre]", "8: tyre: unknown key; did you mean \"tire\"?"},
           {"driven = true", "driven = true\nabs = true",
            "23: axle[1].abs: unknown key; did you mean \"drivetrain.abs\"?"},
           {"driven = true", "driven = 1", "22: axle[1].driven: must be true or false, not 1"},
           {"\"locked\"", "\"lock\"",
            "23: axle[1].differential.type: \"lock\" is unknown; did you mean \"locked\"?"},
           {"\"wheeled\"", "\"weeled\"", "3: kind: \"weeled\" is unknown; did you mean"},
           {", 1.1]", "]", "6: body.size_m: must be a list of 3 numbers, not a list of 2"},
           {"[1, 0.5]", "[1, 5]", "27: motor.power_curve[1][1]: must be from 0 to 1, not 5"},
           {"[[0, 1], [1, 0.5]]", "[[1, 1], [0, 0.5]]", "27: motor.power_curve: "},
           {"format = 1", "", "1: format: is missing"},
           {"format = 1", "format = 2\nwings = 2", "1: format: is 2, which needs a newer"}}) {
    EXPECT_THAT(refusal(replaced(kCart, mistake.from, mistake.to)),
                AllOf(StartsWith(std::string("cart.toml:") + mistake.message),
                      testing::Not(HasSubstr("\n"))));
  }
}

TEST(VehicleFile, AllMistakesAreReportedTogetherInOrderOfLine) {
  const std::string text = replaced(replaced(kCart, "travel_m", "travle_m"), "= 400", "= 0");
  EXPECT_THAT(refusal(text), testing::MatchesRegex("cart.toml:5: [^\n]*\ncart.toml:15: [^\n]*\n"
                                                   "cart.toml:21: [^\n]*"));
}

TEST(VehicleFile, EncodingsAndLineEndsDoNotMatter) {
  const std::string latin = replaced(kCart, "é", "\xe9");
  std::string little = "\xff\xfe";
  std::string big = "\xfe\xff";
  for (const char c : latin) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  for (const std::string& text : {"\xef\xbb\xbf" + replaced(kCart, "\n", "\r\n"),
                                  replaced(kCart, "\n", "\r"), latin, little, big}) {
    const VehicleParams cart = parse_vehicle(text, "cart.toml");
    EXPECT_EQ(cart.name, "Café cart");
    EXPECT_EQ(cart.body.mass_kg, 400);
  }
}

TEST(VehicleFile, ControlCharactersNeverReachAMessage) {
  EXPECT_THAT(refusal("\"\\u001b[2J\" = 1\n" + std::string(kCart)), HasSubstr("\\x1b[2J"));
}

TEST(VehicleFile, EndlessNestingIsRefused) {
  const std::string key = replaced(std::string(100'000, 'a'), "a", "a.");
  EXPECT_THAT(refusal(key + "a = 1"), HasSubstr("nested too deeply"));
}

TEST(VehicleFile, ImplausibleValuesAreWarningsWithALine) {
  const TemporaryDirectory folder;
  const std::string path = folder.write("soft.toml", replaced(kCart, "= 700", "= 7"));
  EXPECT_THAT(check_file(path).warnings,
              testing::Contains(HasSubstr("soft.toml:14: axle[0].damper_ns_per_m: ")));
}

TEST(VehicleFile, ImplausibleDetailsOfAnAxleAreWarnings) {
  const TemporaryDirectory folder;
  for (const auto& [line, warning] :
       {std::pair{"tire.vertical_rate_n_per_m = 220", "flatten the tire"},
        {"tire.nominal_load_n = 4", "far from a wheel's load"},
        {"bump_stop_m = 0.02", "does nothing alone"},
        {"bump_stop_m = 3\nbump_stop_n_per_m = 1e5", "rests on it"}}) {
    const std::string text = replaced(kCart, "= 700", std::string("= 700\n") + line);
    EXPECT_THAT(check_file(folder.write("cart.toml", text)).warnings,
                testing::Contains(HasSubstr(warning)));
  }
}

TEST(VehicleFile, AnUnknownKeyOfAnAxlesTireIsReportedOnce) {
  EXPECT_THAT(refusal(replaced(kCart, "[motor]", "tire.widht_m = 0.2\n[motor]")),
              testing::AllOf(HasSubstr("widht_m"),
                             testing::Not(testing::ContainsRegex("widht_m.*widht_m"))));
}

TEST(Loading, WhatCannotBeLoadedSaysWhy) {
  const TemporaryDirectory folder;
  const auto loading = [](const std::string& name) {
    return refusal_of([&] { load_vehicle(name); });
  };
  EXPECT_THAT(loading("sedna"), HasSubstr("did you mean \"sedan\"?"));
  EXPECT_THAT(loading(folder.path("none.toml")), HasSubstr("none.toml: cannot be read"));
  EXPECT_THAT(loading(folder.path()), HasSubstr("is a folder"));
  EXPECT_THAT(loading(folder.write("big.toml", std::string(9 << 20, '#'))), HasSubstr("8 MiB"));
  EXPECT_THAT(loading(source_path("common/assets/levels/valley.toml")), HasSubstr("is a level"));
  EXPECT_THAT(refusal_of([] { parse_level(kCart, "cart.toml"); }), HasSubstr("is a vehicle"));
}

TEST(Loading, ShippedAssetsLoadWithoutWarningsAndTheDefaultsComeFirst) {
  EXPECT_EQ(shipped_vehicles().at(0), "sedan");
  EXPECT_EQ(shipped_levels().at(0), "valley");
  for (const auto& names : {shipped_vehicles(), shipped_levels()}) {
    for (const std::string& name : names)
      EXPECT_THAT(check_file(name).warnings, testing::IsEmpty());
  }
  EXPECT_EQ(short_name("cars/bmw-320i.toml"), "bmw-320i");
  EXPECT_EQ(vehicle_path("sedan"), std::nullopt);
  EXPECT_EQ(vehicle_path("sedan.toml"), "sedan.toml");
}

TEST(Loading, EveryReferenceFileLoads) {
  const auto folder = shared_path("reference");
  if (!folder) GTEST_SKIP() << "../shared is absent";
  for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
    EXPECT_EQ(refusal_of([&] { check_file(entry.path()); }), "accepted");
  }
}

TEST(Loading, ARealHeightmapHasItsKnownPixelInItsPlace) {
  const auto path = shared_path("reference/real-terrain.toml");
  if (!path) GTEST_SKIP() << "../shared is absent";
  const HeightGrid grid = load_level(*path).terrain;
  EXPECT_NEAR(grid.vertex(10, grid.rows - 1 - 20).z, 60.0 * 17009 / 65535, 1e-5);
}

TEST(Keys, ThoseOfAVehicleAreListedAsPaths) {
  EXPECT_THAT(vehicle_keys(),
              testing::IsSupersetOf({"kind", "body.mass_kg", "axle.differential.type"}));
}

TEST(Keys, ThoseOfALevelAreListedAsPaths) {
  EXPECT_THAT(level_keys(), testing::IsSupersetOf({"format", "surface.NAME.friction",
                                                   "solid.radius_m", "solid.motion.period_s"}));
}

}  // namespace
}  // namespace switchback
