#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/desktop/audio/soundscape.h"
#include "client/desktop/audio/vehicle_sound.h"
#include "common/content/load.h"
#include "tests/sound/loopback_recorder.h"
#include "tests/support/rig/rig.h"
#include "tests/support/session/session.h"

namespace switchback::desktop::audio {
namespace {

VehicleSound sound_in(const Rig& rig) { return sound_of(rig.world, rig.state(), true); }

// From beside the vehicle, and moving with it.
std::vector<float> recording_of(const VehicleSound& sound) {
  LoopbackRecorder recorder;
  AudibleSounds heard{{{sound.position - kForward * 5}, sound.velocity}, {sound}};
  recorder.record(0.6, [&](double) { return heard; });
  return {recorder.left.begin() + kSampleRate / 10, recorder.left.end()};
}

std::vector<float> engine_of(const Rig& rig) {
  return recording_of({Rig::kId, {}, {}, sound_in(rig).engine});
}

Level ground(double friction, double rolling_resistance) {
  Level level = plane_level(friction);
  level.surfaces[0].rolling_resistance = rolling_resistance;
  return level;
}

TEST(Engine, PitchIsTheRateOfFirings) {
  for (const auto& [name, cylinders] :
       {std::pair{"sedan", 4}, std::pair{"truck", 6}, std::pair{"motorcycle", 2}}) {
    Rig rig(load_vehicle(name));
    for (int sample = 0; sample < 2; ++sample) {
      rig.run(1.5, {.throttle = 0.6F});
      const double firings = rig.telemetry().engine_rpm / 60 * cylinders / 2;
      EXPECT_NEAR(strongest_between(engine_of(rig), 0.7 * firings, 1.4 * firings), firings,
                  0.01 * firings)
          << name;
    }
  }
}

TEST(Engine, LoadMakesItLouderAndBrighter) {
  Rig rig(load_vehicle("sedan"), plane_level(), {.speed = 20});
  const auto with_throttle = [&](float throttle) {
    rig.edit([&](VehicleState& state) { state.controls.throttle = throttle; });
    return engine_of(rig);
  };
  const std::vector<float> coasting = with_throttle(0);
  const std::vector<float> pulling = with_throttle(1);
  const double pitch = sound_in(rig).engine.pitch;
  const auto brightness = [&](Samples samples) {
    return amplitude_at(samples, 6 * pitch) / amplitude_at(samples, pitch);
  };
  EXPECT_GT(rms(pulling), 1.4 * rms(coasting));
  EXPECT_GT(brightness(pulling), 2 * brightness(coasting));
}

TEST(Engine, EachKindHasItsOwnAndItRisesWithPower) {
  for (const auto& [name, drive] : {std::pair{"tank", EngineType::kCombustion},
                                    {"arcade", EngineType::kElectric},
                                    {"helicopter", EngineType::kRotor},
                                    {"hovercraft", EngineType::kFans},
                                    {"boat", EngineType::kMarine},
                                    {"barge", EngineType::kMarine}}) {
    Level level = plane_level();
    if (drive == EngineType::kMarine) level.waters.push_back({.size = {4000, 4000}, .height = 5});
    Rig rig(load_vehicle(name), level);
    const EngineSound idle = sound_in(rig).engine;
    const double quiet = rms(engine_of(rig));
    rig.run(4, {.throttle = 1, .rise = 1});
    EXPECT_EQ(sound_in(rig).engine.type, drive) << name;
    EXPECT_GT(sound_in(rig).engine.pitch, 1.5 * idle.pitch) << name;
    EXPECT_GT(rms(engine_of(rig)), std::max(1.5 * quiet, 0.02)) << name;
    EXPECT_EQ(sound_in(rig).ground.wash > 0, drive == EngineType::kMarine) << name;
  }
}

TEST(Engine, UnpoweredAndAbandonedVehiclesAreSilent) {
  for (const char* name : {"crate", "trailer", "turret"}) {
    EXPECT_LT(source_level(sound_in(Rig(load_vehicle(name)))), 1e-4) << name;
  }
  Rig rig(load_vehicle("sedan"));
  rig.edit([](VehicleState& state) { state.asleep = true; });
  EXPECT_EQ(source_level(sound_of(rig.world, rig.state(), false)), 0);
  EXPECT_GT(source_level(sound_of(rig.world, rig.state(), true)), 0);
}

TEST(Tires, SquealOnHardGroundAndRumbleOnLoose) {
  const auto tires = [](const Level& level, const Input& input) {
    Rig rig(reference_car(), level, {.speed = 20});
    rig.run(0.5, input);
    return sound_in(rig).ground;
  };
  const Input skid{.brake = 1, .handbrake = true};
  EXPECT_EQ(tires(ground(1, 0), {}).squeal, 0);
  EXPECT_EQ(tires(ground(0.12, 0), skid).squeal, 0);
  const GroundSound asphalt = tires(ground(1, 0), skid);
  const GroundSound dirt = tires(ground(0.8, 0.015), skid);
  EXPECT_GT(asphalt.squeal, 0.6);
  EXPECT_EQ(asphalt.rumble, 0);
  EXPECT_EQ(dirt.squeal, 0);
  const auto pitch = [](const GroundSound& sound) {
    const std::vector<float> samples = recording_of({.vehicle = Rig::kId, .ground = sound});
    return strongest_between(Samples(samples).first(4096), 30, 3000);
  };
  EXPECT_NEAR(pitch(asphalt), 1000, 200);
  EXPECT_LT(pitch(dirt), 200);
}

// A client that listens from one place, hooked up as the desktop client's is.
class HeadlessListener {
 public:
  HeadlessListener(Session& session, std::string_view link, const Vec3& at)
      : client(session.join(link)), session_(session), start_(session.now()) {
    soundscape_.on_camera(shown_by(*client.replica), {at}, kNoVehicle, start_);
    client.after_tick = [this](SessionClient&) {
      soundscape_.on_tick(shown_by(*client.replica), session_.now());
      local_events += client.replica->events().size();
    };
  }

  // Records impacts alone, so that they can be counted.
  void run(double seconds) {
    for (const double end = session_.now() + seconds; session_.now() < end;) {
      session_.tick();
      if (!session_.world().events().empty()) crashed_at = session_.now() - start_;
      const std::vector<Event> events = client.replica->take_server_events();
      server_events += events.size();
      soundscape_.on_server_events(*client.replica, events, session_.now());
      AudibleSounds heard = soundscape_.listen(shown_by(*client.replica), session_.now());
      for (const VehicleSound& sound : heard.vehicles) last_sounds[sound.vehicle] = sound;
      heard.vehicles.clear();
      impacts.insert(impacts.end(), heard.impacts.begin(), heard.impacts.end());
      recorder.record({}, session_.now() - start_);
      recorder.speakers.play(heard);
    }
  }
  std::vector<double> bangs() const { return onsets(recorder.left, 0.1 * peak(recorder.left)); }

  SessionClient& client;
  LoopbackRecorder recorder;
  std::vector<Impact> impacts;
  std::map<VehicleId, VehicleSound> last_sounds;
  std::size_t local_events = 0;
  std::size_t server_events = 0;
  double crashed_at = 0;  // on the server, by the tape's clock

 private:
  Session& session_;
  double start_;
  Soundscape soundscape_;
};

SessionSetup plain() {
  return {std::make_shared<const Level>(plane_level()), {{"ref", reference_car()}}};
}

constexpr std::string_view kRoughLink = "rtt=150,jitter=20,loss=5";

TEST(Crash, IsHeardOnceThroughReplaysAndTheServersReport) {
  Session session(plain());
  HeadlessListener listener(session, kRoughLink, {0, 5, 2});
  listener.client.input.clutch = 1;
  const VehicleId other = session.authority.spawn(ModelId{0}, Placement{});
  session.authority.apply(Respawn{listener.client.id(), {{-30, 0}, 0, 20}});
  listener.run(1);
  const ReplicaStatistics before = listener.client.statistics();
  // The other car pulls away as the client cannot foresee, so the crash is mispredicted.
  listener.run(0.1);
  session.authority.drive(other, {.throttle = 1});
  listener.run(2);

  const ReplicaStatistics& after = listener.client.statistics();
  EXPECT_GT(after.replay_steps, before.replay_steps);
  EXPECT_GT(after.corrections.blended, before.corrections.blended);
  EXPECT_GE(listener.local_events, 1);
  EXPECT_GE(listener.server_events, 1);
  EXPECT_EQ(listener.impacts.size(), 1);
  ASSERT_EQ(listener.bangs().size(), 1);
  EXPECT_LT(listener.bangs()[0], listener.crashed_at);  // predicted, so with no wait for the server
}

TEST(Crash, BeyondWhatTheClientSimulatesIsHeardLate) {
  Session session(plain());
  HeadlessListener listener(session, kRoughLink, {0, 0, 0});
  session.authority.apply(Respawn{listener.client.id(), {}});
  const VehicleId struck = session.authority.spawn(ModelId{0}, Placement{{0, 200}});
  session.authority.spawn(ModelId{0}, Placement{{-30, 200}, 0, 20});
  listener.run(3);

  EXPECT_EQ(listener.local_events, 0);
  ASSERT_EQ(listener.bangs().size(), 1);
  // The client's present is ahead of the server's, and it shows far vehicles behind that.
  const Replica& replica = *listener.client.replica;
  const double ahead = static_cast<double>(replica.tick() - session.world().tick()) / 60;
  const double seen_at = listener.crashed_at - ahead + replica.find(struck)->lag;
  EXPECT_NEAR(listener.bangs()[0] - seen_at, 200.0 / 343, 0.05);
}

TEST(Crash, HarderIsLouder) {
  const auto level = [](double speed) {
    Session session(plain());
    HeadlessListener listener(session, "", {0, 5, 2});
    listener.client.input.clutch = 1;
    session.authority.spawn(ModelId{0}, Placement{});
    session.authority.apply(Respawn{listener.client.id(), {{-5 - speed / 2, 0}, 0, speed}});
    listener.run(1.5);
    return peak(listener.recorder.left);
  };
  const double nudge = level(3);
  EXPECT_GT(nudge, 0.02);
  EXPECT_GT(level(20), 2 * nudge);
}

TEST(RemoteVehicle, HasItsRevsAndDoesNotSquealWhileItCruises) {
  Session session(plain());
  HeadlessListener listener(session, kRoughLink, {});
  const VehicleId far = session.authority.spawn(ModelId{0}, Placement{{-30, 120}, 0, 20});
  session.authority.drive(far, {.throttle = 0.15F});
  listener.run(2.5);
  ASSERT_FALSE(listener.client.replica->find(far)->simulated);
  const VehicleSound& sound = listener.last_sounds.at(far);
  const double firings = session.world().inspect(session.truth(far)).engine_rpm / 30;
  EXPECT_NEAR(sound.engine.pitch, firings, 0.05 * firings);
  EXPECT_LT(sound.ground.squeal, 0.01);
  EXPECT_GT(sound.ground.roll, 0.5);
}

}  // namespace
}  // namespace switchback::desktop::audio
