// From an edit in the panel's buffer to the server's physics, and to a file.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "client/desktop/tools/tuning/basic_settings.h"
#include "client/desktop/tools/tuning/road_test.h"
#include "client/desktop/tools/tuning/vehicle_edit_buffer.h"
#include "client/replica/tuning_client.h"
#include "common/content/vehicle_fields.h"
#include "common/sim/physics_version.h"
#include "common/vehicle/vehicle_look.h"
#include "tests/net/fixtures.h"
#include "tests/support/process/files.h"
#include "tests/support/process/process.h"

namespace switchback::desktop {
namespace {

constexpr const char* kToken = "an admin token of some length";

SessionSetup with_token(const std::string& token = kToken) {
  SessionSetup setup = setup_with({"sedan"}, plane_level());
  setup.settings.admin_token = token;
  return setup;
}

TuningClient& show(Session& session, SessionClient& client, const std::string& token) {
  client.replica->tuning_client().show_token(token);
  session.run(1);
  return client.replica->tuning_client();
}

double& mass_in(VehicleEditBuffer& edits) {
  return edits.fields().find("body")->find("mass_kg")->number;
}

double load_on_wheels(const World& world, VehicleId id) {
  double load = 0;
  for (const auto& wheel : world.inspect(*world.find(id)).wheels) load += wheel.load;
  return load;
}

void add_keys(const FieldNode& node, const std::string& path, std::set<std::string>& keys) {
  if (node.blank) return add_keys(*node.blank, path, keys);
  for (const FieldNode& child : node.children) {
    if (child.key.empty()) continue;
    keys.insert(path + std::string(child.key));
    add_keys(child, path + std::string(child.key) + '.', keys);
  }
}

TEST(VehicleFields, EveryShippedVehicleIsWrittenAndReadBackToTheSameBits) {
  for (const std::string& name : shipped_vehicles()) {
    VehicleParams params = load_vehicle(name);
    params.name = "A \"車\" \\ of\tmine";
    params.body.mass_kg += 1.0 / 3;
    EXPECT_EQ(pack_vehicle(parse_vehicle(to_toml(vehicle_fields(params)), name)),
              pack_vehicle(params))
        << name;
  }
}

TEST(VehicleFields, TheyAreTheKeysOfTheFileBarTheModel) {
  std::set<std::string> keys{"format"};
  for (const std::string& name : shipped_vehicles()) {
    add_keys(vehicle_fields(load_vehicle(name)), "", keys);
  }
  std::set<std::string> expected;
  for (const std::string& key : vehicle_keys()) {
    if (key != "model" && !key.starts_with("model.")) expected.insert(key);
  }
  EXPECT_EQ(keys, expected);
}

TEST(Tuning, AnEditedMassIsWhatTheWheelsCarryOnTheServerAndEveryClient) {
  Session session(with_token());
  SessionClient& tuner = session.join(kRoughLink);
  SessionClient& other = session.join();
  TuningClient& tuning_client = show(session, tuner, kToken);
  VehicleEditBuffer edits;
  edits.follow(load_vehicle("sedan"));
  mass_in(edits) = 1800;
  edits.commit();
  edits.send_pending(tuning_client, tuner.id());
  session.run(6);

  EXPECT_FALSE(tuning_client.refusal());
  EXPECT_NEAR(load_on_wheels(session.world(), tuner.id()), 1800 * 9.81, 30);
  for (const SessionClient* client : {&tuner, &other}) {
    EXPECT_EQ(client->replica->world()->params(client->own().state.model).body.mass_kg, 1800);
  }
}

TEST(Tuning, AWrongTokenOrNoneOnTheServerGivesNoAccess) {
  for (const auto& [own, shown, reason] :
       {std::tuple{kToken, "an admin token of some lengtH", "the admin token is wrong"},
        {kToken, "", "the admin token is wrong"},
        {"", "", "the server has no admin token"}}) {
    Session session(with_token(own));
    SessionClient& client = session.join();
    TuningClient& tuning_client = show(session, client, shown);
    EXPECT_EQ(tuning_client.access(), TuningClient::Access::kDenied);
    EXPECT_EQ(tuning_client.refusal().value_or("").text(), reason);
    EXPECT_FALSE(tuning_client.tune(client.id(), reference_car()));
  }
}

TEST(Tuning, TuningWithoutTheTokenOrASecondGuessEndsTheConnection) {
  const std::vector<std::vector<ClientMessage>> attempts{
      {Tune{VehicleId{1}, {1, 2, 3}}},
      {ShowToken{"a guess"}, Tune{VehicleId{1}, {1, 2, 3}}},
      {ShowToken{"a guess"}, ShowToken{kToken}}};
  for (const auto& messages : attempts) {
    Session session(with_token());
    RawPeer peer(session);
    peer.send(Hello{.physics = kPhysicsVersion});
    for (const ClientMessage& message : messages) peer.send(message);
    peer.run(1);
    EXPECT_NE(peer.received<Dismissal>(), nullptr);
    EXPECT_EQ(session.world().model_count(), 1U);
  }
}

TEST(Tuning, TheServerRefusesWhatAFileCouldNotSayAndAnotherKind) {
  Session session(with_token());
  SessionClient& client = session.join();
  TuningClient& tuning_client = show(session, client, kToken);
  VehicleParams weightless = load_vehicle("sedan");
  weightless.body.mass_kg = 0;
  for (const auto& [params, word] :
       {std::pair{weightless, "body.mass_kg"}, {load_vehicle("boat"), "kind"}}) {
    ASSERT_TRUE(tuning_client.tune(client.id(), params));
    session.run(1);
    const std::string refusal = tuning_client.refusal().value_or("").text();
    EXPECT_NE(refusal.find(word), std::string::npos) << refusal;
  }
  EXPECT_EQ(session.world().model_count(), 1U);
  EXPECT_EQ(client.replica->phase(), Phase::kPlaying);
}

TEST(VehicleEditBuffer, AnUnsoundEditIsExplainedAndNotSent) {
  VehicleEditBuffer edits;
  edits.follow(load_vehicle("sedan"));
  edits.fields().find("axle")->children.clear();
  edits.commit();
  ASSERT_FALSE(edits.problems().empty());
  EXPECT_TRUE(edits.problems().front().starts_with("axle")) << edits.problems().front();
  EXPECT_FALSE(edits.unsent());
  edits.revert();
  EXPECT_TRUE(edits.problems().empty());
  EXPECT_FALSE(edits.edited());
}

TEST(VehicleEditBuffer, ItsOwnEditComingBackKeepsALaterOneButAReloadedFileDoesNot) {
  Session session(with_token());
  SessionClient& client = session.join();
  TuningClient& tuning_client = show(session, client, kToken);
  VehicleEditBuffer edits;
  edits.follow(load_vehicle("sedan"));
  mass_in(edits) = 1500;
  edits.commit();
  edits.send_pending(tuning_client, client.id());
  mass_in(edits) = 1600;
  session.run(2);

  VehicleParams arrived = client.replica->world()->params(client.own().state.model);
  ASSERT_EQ(arrived.body.mass_kg, 1500);
  edits.follow(arrived);
  EXPECT_EQ(mass_in(edits), 1600);
  edits.follow(load_vehicle("sedan"));
  EXPECT_EQ(mass_in(edits), load_vehicle("sedan").body.mass_kg);
  arrived.body.mass_kg = 1700;
  edits.follow(arrived);
  EXPECT_EQ(mass_in(edits), 1700);
}

TEST(VehicleEditBuffer, SavingNeverReplacesAFileNorLeavesItsFolder) {
  const TemporaryDirectory folder;
  VehicleParams params = load_vehicle("sedan");
  params.name = "../My Car";
  VehicleEditBuffer edits;
  edits.follow(params);
  const std::string first = edits.save(folder.path());
  mass_in(edits) = 1500;
  edits.commit();
  const std::string second = edits.save(folder.path());

  EXPECT_EQ(first, std::string(folder.path()) + "/my-car-1.toml");
  EXPECT_EQ(load_vehicle(first).body.mass_kg, params.body.mass_kg);
  EXPECT_EQ(load_vehicle(second).body.mass_kg, 1500);
}

TEST(VehicleEditBuffer, EachSavedTuneLoadsUnderANameOfItsOwn) {
  const TemporaryDirectory folder;
  VehicleParams params = load_vehicle("sedan");
  for (const std::string number : {"1", "2", "3"}) {
    VehicleEditBuffer edits;
    edits.follow(params);
    const std::string file = edits.save(folder.path("vehicles"));
    params = load_vehicle(file);
    EXPECT_EQ(short_name(file), "sedan-" + number);
    EXPECT_EQ(params.name, "Sedan #" + number);
  }
  params.name = std::string(64, 'n');
  VehicleEditBuffer edits;
  edits.follow(params);
  EXPECT_TRUE(load_vehicle(edits.save(folder.path())).name.ends_with("n #1"));
}

const BasicSetting& basic(const std::string& name) {
  return *std::ranges::find(basic_settings(), "tuning.basic." + name, &BasicSetting::label);
}

TEST(BasicSettings, EachGivesASoundVehicleAtBothEndsAndTheOriginalAgainInTheMiddle) {
  std::set<std::string_view> used;
  for (const char* name : {"sedan", "arcade", "banger", "offroader", "truck", "motorcycle", "tank",
                           "boat", "hovercraft"}) {
    VehicleEditBuffer edits;
    edits.follow(load_vehicle(name));
    ASSERT_TRUE(value_of(basic("power"), edits.fields())) << name;
    for (const BasicSetting& setting : basic_settings()) {
      const std::optional<double> first = value_of(setting, edits.fields());
      if (!first) continue;
      used.insert(setting.label);
      for (const double end : {setting.most, 1 / setting.most, 1.0}) {
        const double factor = std::round(100 * end) / 100;
        scale(setting, edits.fields(), factor * *first / value_of(setting, edits.fields()).value());
        edits.commit();
        EXPECT_EQ(edits.problems(), std::vector<std::string>()) << name << setting.label << factor;
        EXPECT_EQ(edits.edited(), factor != 1) << name << setting.label << factor;
      }
    }
  }
  EXPECT_EQ(used.size(), basic_settings().size());
}

TEST(BasicSettings, TheRoadTestShowsWhatPhysicsExpectsOfThem) {
  const auto tested = [](std::initializer_list<const char*> names, double factor) {
    VehicleEditBuffer edits;
    edits.follow(load_vehicle("sedan"));
    for (const char* name : names) scale(basic(name), edits.fields(), factor);
    edits.commit();
    RoadTest test;
    test.request(load_vehicle("boat"));
    test.poll();
    test.request(edits.unsent().value());
    EXPECT_TRUE(wait_until([&] {
      test.poll();
      return !test.busy();
    }));
    return test.figures().value();
  };
  const Measurements stock = tested({}, 1);
  const auto ratio = [&](const Measurements& tuned, Measurement Measurements::* figure) {
    return (tuned.*figure).value.value() / (stock.*figure).value.value();
  };
  // Drag's power goes with the cube of speed, and a spring's frequency with the root of its rate.
  EXPECT_NEAR(ratio(tested({"power"}, 0.5), &Measurements::top_speed), std::cbrt(0.5), 0.05);
  EXPECT_NEAR(ratio(tested({"front_springs", "rear_springs"}, 1.44), &Measurements::ride_frequency),
              1.2, 0.02);
  const Measurements slippery = tested({"front_grip", "rear_grip"}, 0.7);
  EXPECT_NEAR(ratio(slippery, &Measurements::skidpad), 0.7, 0.04);
  EXPECT_NEAR(ratio(slippery, &Measurements::braking_distance), 1 / 0.7, 0.08);
  EXPECT_GT(ratio(tested({"front_grip"}, 0.7), &Measurements::understeer_gradient), 1.5);
}

TEST(VehicleEditBuffer, AVehicleOfALocalGameIsSavedWithItsModel) {
  const std::string source = source_path("tests/release/0.1.0/van.toml");
  SessionSetup setup = with_token();
  setup.vehicles = {{"van", load_vehicle(source), Availability::kListed, source}};
  Session session(setup);
  const auto file_told_to = [&](std::uint32_t host, const std::string& token) {
    SessionClient& client = session.connect("", {}, host);
    session.run(2);
    TuningClient& tuning_client = show(session, client, token);
    tuning_client.ask_for_file(client.id());
    session.run(1);
    return tuning_client.file_of(client.id());
  };
  EXPECT_EQ(file_told_to(0xc0000207, kToken), "");
  EXPECT_EQ(file_told_to(kLoopback, "a guess"), "");
  ASSERT_EQ(file_told_to(kLoopback, kToken), source);

  const TemporaryDirectory folder;
  VehicleParams wanted = setup.vehicles[0].params;
  wanted.body.mass_kg = 1500;
  for (const double stretch : {1.0, 1.1}) {
    for (Vec3& point : wanted.body.convex.at(0).points_m) point.x *= stretch;
    VehicleEditBuffer edits;
    edits.follow(wanted);
    VehicleParams saved = load_vehicle(edits.save(folder.path(), source));
    EXPECT_TRUE(std::exchange(saved.name, wanted.name).starts_with(wanted.name + " #"));
    EXPECT_EQ(pack_vehicle(saved), pack_vehicle(wanted));
  }
}

}  // namespace
}  // namespace switchback::desktop
