// Coming and going: refusals, content, reconnects, spectators, chat and live tuning.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "client/replica/connection/content_loader.h"
#include "client/replica/content_cache.h"
#include "common/core/random.h"
#include "common/sim/physics_version.h"
#include "proto/state/quantized_state.h"
#include "tests/net/fixtures.h"
#include "tests/support/process/files.h"

namespace switchback {
namespace {

using testing::HasSubstr;

std::string refusal_of(Session& session, ReplicaSettings settings = {}, std::uint32_t host = 0) {
  const Replica& replica = *session.connect(kRoughLink, std::move(settings), host).replica;
  session.run_until([&] { return replica.phase() >= Phase::kPlaying; }, 20);
  return replica.end_reason();
}

// Noise does not compress, so this is a download of about 200 KB.
Level bulky_level() {
  Level level = cell_level(257, 8);
  Random random(1);
  for (float& height : level.terrain.heights) height = static_cast<float>(random.unit() * 0.01);
  return level;
}

TEST(Joining, AFullServerSaysSoAndHasRoomWhenSomeoneLeaves) {
  SessionSetup setup = setup_on();
  setup.settings.max_players = 2;
  Session session(setup);
  SessionClient& first = session.join();
  session.join();
  EXPECT_EQ(refusal_of(session), "the server is full (2 players)");
  first.replica->leave();
  session.run(0.2);
  EXPECT_EQ(session.world().state().vehicles.size(), 1U);
  EXPECT_EQ(refusal_of(session), "");
}

TEST(Joining, OneAddressHasALimitUnlessItIsLoopback) {
  SessionSetup setup = setup_on();
  setup.settings.max_per_address = 1;
  Session session(setup);
  EXPECT_EQ(refusal_of(session, {}, 0x0a010101), "");
  EXPECT_THAT(refusal_of(session, {}, 0x0a010101), HasSubstr("from your address"));
  EXPECT_EQ(refusal_of(session, {}, kLoopback), "");
  EXPECT_EQ(refusal_of(session, {}, kLoopback), "");
}

TEST(Joining, BehindAProxyOnlyPublicAddressesHaveALimit) {
  SessionSetup setup = setup_on();
  setup.settings.max_per_address = 1;
  setup.settings.limit_private = false;
  Session session(setup);
  // The gateways of rootless Docker, of its bridge and of Docker Desktop, and a cluster's node.
  for (const std::uint32_t host : {0x0a000202U, 0xac110001U, 0xc0a84101U, 0x64600001U}) {
    for (int player = 0; player < 2; ++player) EXPECT_EQ(refusal_of(session, {}, host), "");
  }
  constexpr std::uint32_t kPublic = 0xc0000207;
  EXPECT_EQ(refusal_of(session, {}, kPublic), "");
  EXPECT_THAT(refusal_of(session, {}, kPublic), HasSubstr("from your address"));
}

TEST(Joining, AnUnknownVehicleIsRefusedWithTheChoices) {
  Session session(setup_on());
  EXPECT_EQ(refusal_of(session, {.vehicle = "tank"}),
            "the server has no vehicle \"tank\"; it offers ref");
}

TEST(Joining, AnotherVersionIsRefusedWithBothNumbers) {
  Session session(setup_on());
  RawPeer future(session);
  Bytes hello = encode_message(Hello{.protocol = 99});
  hello.resize(4);  // whatever follows the version may differ
  future.send(Channel::kMessages, hello);
  future.run(0.5);
  ASSERT_NE(future.received<ProtocolMismatch>(), nullptr);
  EXPECT_EQ(future.received<ProtocolMismatch>()->text, "the server speaks protocol version " +
                                                           std::to_string(kProtocolVersion) +
                                                           ", and this client version 99");
  EXPECT_TRUE(future.disconnected);

  RawPeer other_physics(session);
  other_physics.send(Hello{.physics = 99});
  other_physics.run(0.5);
  ASSERT_NE(other_physics.received<Dismissal>(), nullptr);
  EXPECT_EQ(other_physics.received<Dismissal>()->reason,
            Reason(ErrorCode::kPhysicsMismatch, {std::to_string(kPhysicsVersion), "99"}));

  RawPeer other_bits(session);
  other_bits.send(Hello{.physics = kPhysicsVersion + 5 * kPhysicsVersionRange});
  other_bits.run(0.5);
  ASSERT_NE(other_bits.received<Dismissal>(), nullptr);
  EXPECT_EQ(other_bits.received<Dismissal>()->reason, Reason(ErrorCode::kArithmeticMismatch));
  EXPECT_TRUE(session.authority.players().empty());
}

TEST(Joining, AShutdownReachesTheClientInWords) {
  Session session(setup_on());
  SessionClient& client = session.join(kSlowLink);
  session.authority.dismiss_all("closed for repairs");
  session.run(1);
  EXPECT_EQ(client.replica->phase(), Phase::kEnded);
  EXPECT_EQ(client.replica->end_reason(), "closed for repairs");
}

TEST(Content, ComesWithProgressAtABoundedRateAndOnlyOnce) {
  SessionSetup setup = setup_on(bulky_level());
  setup.settings.content_kbits = 800;
  Session session(setup);
  const auto cache = std::make_shared<ContentCache>();
  SessionClient& driver = session.join(kSlowLink, {.cache = cache});
  ErrorRecorder recorder(session);
  recorder.watch(driver, weaving);

  SessionClient& joiner = session.connect(kRoughLink, {.spectate = true});
  std::vector<double> progress;
  const auto seconds = session.run_until(
      [&] {
        progress.push_back(joiner.replica->content_progress());
        return joiner.replica->phase() == Phase::kPlaying;
      },
      60);
  ASSERT_TRUE(seconds);
  const std::size_t size = session.authority.blobs()[0].size();
  EXPECT_GT(*seconds, static_cast<double>(size) / 100'000);
  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_GT(std::set(progress.begin(), progress.end()).size(), 5U);
  EXPECT_EQ(joiner.replica->world()->level().terrain.heights, setup.level->terrain.heights);
  EXPECT_EQ(recorder.error(1), 0);

  EXPECT_LT(session.join(kSlowLink, {.cache = cache}).statistics().bytes_down, size / 20);
}

TEST(Content, IsAskedForNoFasterThanAServerAllows) {
  ContentLoader loader({{{}, kMaxLevelBlobSize}, {{}, 1}}, nullptr);
  int fetches = 0;
  for (int millisecond = 0; millisecond < 3000; ++millisecond) {
    while (const auto fetch = loader.next_fetch(millisecond / 1000.0)) {
      loader.receive(Chunk{Bytes(fetch->size)});
      ++fetches;
    }
  }
  EXPECT_LT(fetches, 400 + 3 * 100 - 200) << "the server's limit, less room for other messages";
  EXPECT_GT(fetches * kMaxFetchSize, 3 * 40'000'000U / 8) << "the server's default content rate";
}

TEST(Content, ALevelCachedOnTheDiskIsNotSentAgainUnlessDamaged) {
  Session session(setup_on(bulky_level()));
  const Bytes& blob = session.authority.blobs()[0];
  const TemporaryDirectory folder;
  const auto downloaded = [&] {
    const auto cache = std::make_shared<ContentCache>(folder.path("levels"));
    return session.join(kSlowLink, {.cache = cache}).statistics().bytes_down > blob.size();
  };
  EXPECT_TRUE(downloaded());
  EXPECT_FALSE(downloaded());
  folder.write("levels/" + to_hex(content_hash(blob)) + ".level", "damaged");
  EXPECT_TRUE(downloaded());
}

TEST(Content, AReloadedModelIsCompiledOnceForClientsThatShareACache) {
  const auto cache = std::make_shared<ContentCache>();
  const std::vector<BlobInfo> blobs{{{}, 1}, {{}, 1}};
  ContentLoader first(blobs, cache);
  ContentLoader second(blobs, cache);
  const NewModel model{pack_vehicle(reference_car())};
  first.receive(model);
  second.receive(model);
  ASSERT_NE(first.models().back(), nullptr);
  EXPECT_EQ(first.models().back(), second.models().back());
}

TEST(Content, IsRefusedUnlessItIsWhatWasPromisedAndSound) {
  const Bytes junk{1, 2, 3};
  const BlobInfo info{content_hash(junk), 3};
  const auto receive = [&](const Bytes& bytes) {
    ContentLoader loader({info, info}, nullptr);
    loader.next_fetch(0);
    loader.receive(Chunk{bytes});
  };
  EXPECT_THAT([&] { receive({1, 2, 4}); }, testing::ThrowsMessage<InputError>(HasSubstr("hash")));
  EXPECT_THROW(receive({1, 2, 3, 4}), InputError);
  EXPECT_THROW(receive(junk), InputError);
  EXPECT_THROW(ContentLoader({info, {{}, kMaxVehicleBlobSize + 1}}, nullptr), InputError);
}

TEST(Reconnecting, GivesTheSameVehicleEveryTime) {
  Session session(setup_on());
  const auto cache = std::make_shared<ContentCache>();
  SessionClient* client = &session.join(kRoughLink, {.cache = cache});
  const VehicleId id = client->id();
  const Identity identity = client->identity;
  const auto throttle = [&] { return session.truth(id).controls.throttle; };
  for (int round = 0; round < 100; ++round) {
    client->input.throttle = 1;
    ASSERT_TRUE(session.run_until([&] { return throttle() == 1; }, 1)) << round;
    const ResumeToken token = client->replica->resume_token();
    session.kill(*client);
    ASSERT_TRUE(session.run_until([&] { return throttle() == 0; }, 0.5)) << round;
    session.run(20);
    ASSERT_EQ(session.authority.players().at(0).presence, Presence::kAway);

    // The second that it has to be obeyed in starts once the handshake is done.
    client = &session.join(kRoughLink, {.resume = token, .cache = cache}, identity);
    ASSERT_EQ(client->id(), id);
    ASSERT_EQ(session.world().state().vehicles.size(), 1U);
    ASSERT_EQ(session.authority.players().size(), 1U);
  }
}

TEST(Resetting, OnEveryTickRespawnsOnlyOnceASecond) {
  Session session(setup_on());
  SessionClient& client = session.join(kSlowLink);
  client.after_tick = [](SessionClient& each) { ++each.input.reset; };
  session.run(4.5);
  EXPECT_EQ(session.truth(client.id()).respawns, 5);
}

TEST(Reconnecting, ReplacesALiveConnectionAndFiresNoAction) {
  Session session(setup_on());
  SessionClient& old = session.join(kSlowLink);
  old.input.reset = 1;
  session.run(1);
  ASSERT_EQ(session.truth(old.id()).respawns, 1);

  SessionClient& fresh =
      session.join(kSlowLink, {.resume = old.replica->resume_token()}, old.identity);
  session.run(1);
  EXPECT_THAT(old.replica->end_reason(), HasSubstr("joined again"));
  EXPECT_EQ(fresh.id(), old.id());
  EXPECT_EQ(session.truth(fresh.id()).respawns, 1);
  ++fresh.input.reset;
  session.run(1);
  EXPECT_EQ(session.truth(fresh.id()).respawns, 2);
}

TEST(Reconnecting, AfterTheGraceTimeTheVehicleIsGone) {
  Session session(setup_on());
  SessionClient& stayer = session.join();
  SessionClient& lost = session.join();
  const VehicleId id = lost.id();
  const ResumeToken token = lost.replica->resume_token();
  const Identity identity = lost.identity;
  session.kill(lost);
  session.run(kPeerTimeout + 2);
  ASSERT_EQ(stayer.replica->players().size(), 2U);
  EXPECT_FALSE(stayer.replica->players()[1].connected);
  EXPECT_NE(stayer.replica->find(id), nullptr);

  session.run(AuthoritySettings().grace_seconds);
  EXPECT_EQ(stayer.replica->players().size(), 1U);
  EXPECT_EQ(stayer.replica->find(id), nullptr);
  EXPECT_GT(session.join("", {.resume = token}, identity).id(), id);
}

TEST(LateJoiner, HasAllDiscreteStateWithinTwoSeconds) {
  for (const Tick join_tick : {100, 1'000'000}) {
    SessionSetup setup = setup_with({"sedan", "trailer", "tank"}, sleepy_level());
    setup.vehicles.front().params = reference_car();
    setup.vehicles.push_back({"tug", load_vehicle("sedan")});
    setup.settings.first_tick = join_tick - 100;
    Session session(setup);
    Authority& authority = session.authority;
    for (int i = 0; i < 52; ++i) {
      const Vec2 at{20.0 + 20 * (i % 8), 20.0 * static_cast<int>(i / 8)};
      const VehicleId id = authority.spawn({}, Placement{at});
      if (i % 3 == 0) authority.drive(id, {.throttle = 0.05F, .steer = 1});
      if (i % 4 == 0) authority.apply(SetSlopeLimit{id, false});
      if (i % 5 == 0) authority.apply(Respawn{id, {at}});
      if (i % 3 == 1) authority.drive(id, {.handbrake = true});
    }
    for (int i = 0; i < 4; ++i) {
      const Vec2 at{30.0 * i, -30};
      const VehicleId tug = authority.spawn(ModelId{3}, Placement{at});
      const VehicleId trailer = authority.spawn(ModelId{1}, Placement{at - Vec2{4.8, 0}});
      authority.apply(Tow{trailer, {tug, i == 3 ? TowLink::kRope : TowLink::kHitch}});
      authority.drive(tug, i == 0 ? Input{.throttle = 0.05F} : Input{.handbrake = true});
      authority.drive(authority.spawn(ModelId{2}, Placement{at - Vec2{0, 20}}),
                      {.aim_yaw = 0.2F * static_cast<float>(i), .aim_pitch = 0.1F});
    }
    session.run(100.0 / 60);
    ASSERT_GT(std::ranges::count(session.world().state().vehicles, true, &VehicleState::asleep),
              16);

    SessionClient& client = session.connect(kRoughLink, {.spectate = true});
    session.run(2);
    ASSERT_EQ(client.replica->vehicles().size(), 64U);
    for (const ShownVehicle& shown : client.replica->vehicles()) {
      QuantizedState seen;
      QuantizedState truth;
      quantize(shown.state, seen);
      quantize(session.truth(shown.state.id), truth);
      EXPECT_EQ(seen.discrete, truth.discrete);
      EXPECT_NEAR(shown.state.turret.yaw, session.truth(shown.state.id).turret.yaw, 1e-3);
    }
  }
}

TEST(Spectator, HasNoVehicleAndSeesWhatItWatches) {
  Session session(setup_on());
  const VehicleId here = session.authority.spawn({}, Placement{});
  const VehicleId far_away = session.authority.spawn({}, Placement{{3000, 0}});
  SessionClient& client = session.join(kRoughLink, {.spectate = true});
  session.run(1);
  EXPECT_EQ(client.id(), kNoVehicle);
  EXPECT_NE(client.replica->find(here), nullptr);
  EXPECT_EQ(client.replica->find(far_away), nullptr);
  client.replica->watch(far_away);
  session.run(2);
  EXPECT_EQ(client.replica->find(here), nullptr);
  ASSERT_NE(client.replica->find(far_away), nullptr);
  EXPECT_TRUE(client.replica->find(far_away)->simulated);
}

TEST(LightClient, DrivesWithoutSimulating) {
  Session session(setup_on());
  SessionClient& client = session.join(kRoughLink, {.light = true});
  client.input.throttle = 1;
  session.run(3);
  EXPECT_GT(length(client.own().state.body.velocity), 5);
  EXPECT_FALSE(client.own().simulated);
  EXPECT_EQ(client.statistics().replay_steps, 0U);
}

TEST(Chat, ArrivesInOrderAsPlainTextAndCannotBeFlooded) {
  Session session(setup_on());
  SessionClient& talker = session.join(kRoughLink, {.name = "Red\nCar"});
  SessionClient& hearer = session.join("rtt=150,loss=25");
  session.run(5);
  talker.replica->say("你好\x1b[2J");
  for (int line = 0; line < 20; ++line) talker.replica->say(std::to_string(line));
  session.run(3);
  session.authority.announce("last lap");
  session.run(8);
  std::vector<std::string> lines;
  for (const ChatLine& line : hearer.replica->take_chat())
    lines.push_back(line.from + ":" + line.text);
  EXPECT_THAT(lines,
              testing::ElementsAre("Red\\x0aCar:你好\\x1b[2J", "Red\\x0aCar:0", "Red\\x0aCar:1",
                                   "Red\\x0aCar:2", "Red\\x0aCar:3", ":last lap"));
}

// The end-to-end test covers the reloading of files.
TEST(LiveTuning, EveryClientSwitchesOnTheSameTick) {
  Session session(setup_on());
  SessionClient& a = session.join(kRoughLink);
  SessionClient& b = session.join("rtt=40");
  session.run(2);
  // By viewer and vehicle, with none as the viewer for the server.
  std::map<std::pair<VehicleId, VehicleId>, Tick> switched;
  for (SessionClient* client : {&a, &b}) {
    client->after_tick = [&](SessionClient& each) {
      for (const ShownVehicle& shown : each.replica->vehicles()) {
        if (shown.state.model != ModelId{1}) continue;
        switched.emplace(std::pair(each.id(), shown.state.id), each.replica->tick());
      }
    };
  }
  session.after_server_tick = [&] {
    for (const VehicleState& state : session.world().state().vehicles) {
      if (state.model == ModelId{1})
        switched.emplace(std::pair(kNoVehicle, state.id), session.world().tick());
    }
  };

  VehicleParams stiff = reference_car();
  EXPECT_FALSE(session.authority.reload(0, stiff));
  for (auto& axle : wheeled(stiff).axles) axle.spring_n_per_m *= 2;
  const auto tick = session.authority.reload(0, stiff);
  ASSERT_TRUE(tick);
  EXPECT_LE(*tick - session.world().tick(), 60);
  const CorrectionCounts before = a.statistics().corrections;
  SessionClient& meanwhile = session.connect("rtt=40", {.spectate = true});
  session.run(2);

  EXPECT_EQ(switched.size(), 6U);
  for (const auto& [who, when] : switched) EXPECT_EQ(when, *tick);
  EXPECT_EQ(a.statistics().corrections.blended, before.blended);
  EXPECT_EQ(meanwhile.replica->find(a.id())->state.model, ModelId{1});

  SessionClient& later = session.join(kRoughLink);
  EXPECT_EQ(pack_vehicle(later.replica->world()->params(later.own().state.model)),
            pack_vehicle(stiff));
}

}  // namespace
}  // namespace switchback
