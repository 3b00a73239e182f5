// Vehicles that move together, and loose bodies, as clients show them.
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/net/fixtures.h"

namespace switchback {
namespace {

constexpr ModelId kTrailer{1};

// The widest hitch that a replica has shown, and whether it ever showed a chain at two times.
struct HitchGapMeter {
  void measure(const Replica& replica) {
    const World& world = *replica.world();
    for (const ShownVehicle& towed : replica.vehicles()) {
      const ShownVehicle* tug = replica.find(towed.state.tow.tug);
      if (tug == nullptr) continue;
      const Vec3 hitch = tug->state.body.frame().to_world(*world.spec(tug->state.model).hitch);
      const Vec3 coupler =
          towed.state.body.frame().to_world(*world.spec(towed.state.model).coupler);
      widest = std::max(widest, distance(hitch, coupler));
      split = split || tug->lag != towed.lag || tug->teleported != towed.teleported;
      ++(towed.simulated ? simulated : interpolated);
    }
  }

  double widest = 0;
  bool split = false;
  int simulated = 0;
  int interpolated = 0;
};

// Pulls away, swerves, stops hard, and reverses into a jackknife.
Input rough_towing(double time) {
  if (time < 7) return {.throttle = 1, .steer = static_cast<int>(time * 2) % 2 ? 0.2F : -0.2F};
  return time < 10 ? Input{.brake = 1} : Input{.throttle = -0.6F, .steer = 1};
}

VehicleId add_trailer(Session& session, VehicleId tug_id) {
  const VehicleState tug = session.truth(tug_id);
  const World& world = session.world();
  const double back = world.spec(tug.model).hitch->x - world.spec(kTrailer).coupler->x;
  const VehicleId id =
      session.authority.spawn(kTrailer, Placement{tug.body.position.xy() + Vec2{back, 0}});
  session.authority.apply(Tow{id, {tug_id}});
  return id;
}

TEST(Towing, TheHitchAsShownStaysShutForTheDriverAndAnObserver) {
  for (const CorrectionMode mode : {CorrectionMode::kReplay, CorrectionMode::kDirect}) {
    for (const double ratio : {0.1, 1.0, 10.0}) {
      SCOPED_TRACE(ratio);
      SessionSetup setup = setup_with({"sedan", "trailer"});
      VehicleParams& trailer = setup.vehicles[1].params;
      const double scale = ratio * setup.vehicles[0].params.body.mass_kg / trailer.body.mass_kg;
      trailer.body.mass_kg *= scale;
      for (auto& axle : std::get<TrailerParams>(trailer.kind).axles) {
        axle.spring_n_per_m *= scale;
        axle.damper_ns_per_m *= scale;
      }
      Session session(setup);
      ReplicaSettings settings = correcting(mode);
      settings.prediction.near_distance = 8;
      SessionClient& observer = session.join(kRoughLink, settings);
      session.authority.apply(Respawn{observer.id(), {{0, 8}}});
      settings.vehicle = "trailer";
      SessionClient& driver = session.join(kRoughLink, settings);
      session.run(1);

      HitchGapMeter own;
      HitchGapMeter seen;
      const double start = session.now();
      driver.after_tick = [&](SessionClient& each) {
        own.measure(*each.replica);
        each.input = rough_towing(session.now() - start);
      };
      observer.after_tick = [&](SessionClient& each) { seen.measure(*each.replica); };
      session.run(14);
      for (const HitchGapMeter& gauge : {own, seen}) {
        EXPECT_LT(gauge.widest, 0.05);
        EXPECT_FALSE(gauge.split);
        EXPECT_GT(gauge.simulated, 30);
      }
      EXPECT_GT(seen.interpolated, 30);
    }
  }
}

TEST(Towing, ADriverPredictsTwoTrailersExactlyAndALongerTrainFitsADatagram) {
  for (const int trailers : {2, 8}) {
    Session session(setup_with({"sedan", "trailer"}));
    SessionClient& driver = session.join(kSlowLink);
    VehicleId last = driver.id();
    for (int i = 0; i < trailers; ++i) last = add_trailer(session, last);
    session.run(1.5);
    ErrorRecorder recorder(session);
    recorder.watch(driver, weaving);
    session.run(6);
    EXPECT_GT(length(session.truth(last).body.velocity), 1);
    EXPECT_LE(recorder.error(1, [](const ErrorSample&) { return true; }), trailers == 2 ? 0 : 0.05);
    EXPECT_LE(session.authority.statistics().largest_snapshot,
              session.listener->max_unreliable_size());
  }
}

TEST(Towing, DroppingAndHitchingArePredictedAndTheTrailerNeverBlinks) {
  Session session(setup_with({"sedan", "trailer"}));
  SessionClient& driver = session.join(kRoughLink, {.vehicle = "trailer"});
  const VehicleId trailer = session.world().state().vehicles.back().id;
  session.run(1);
  driver.after_tick = [&](SessionClient& each) { ASSERT_NE(each.replica->find(trailer), nullptr); };
  for (const VehicleId tug : {kNoVehicle, driver.id(), kNoVehicle}) {
    ++driver.input.hitch;
    session.run(0.05);
    EXPECT_EQ(driver.replica->find(trailer)->state.tow.tug, tug);
    EXPECT_NE(session.truth(trailer).tow.tug, tug);
    session.run(1);
    EXPECT_EQ(session.truth(trailer).tow.tug, tug);
  }
}

TEST(Towing, AChainIsCorrectedInOneBand) {
  Session session(setup_with({"sedan", "trailer"}));
  SessionClient& driver = session.join(kSlowLink, {.vehicle = "trailer"});
  driver.input.throttle = 1;
  session.run(3);
  HitchGapMeter gauge;
  double corrected = 0;
  driver.after_tick = [&](SessionClient& each) {
    gauge.measure(*each.replica);
    const auto both = each.replica->vehicles();
    EXPECT_EQ(both[0].corrected_by > 0, both[1].corrected_by > 0);
    corrected += both[0].corrected_by;
  };
  driver.link().cut = true;
  driver.input.steer = 0.3F;
  session.run(0.6);
  driver.link().cut = false;
  session.run(3);
  EXPECT_GT(corrected, 0.1);
  EXPECT_LT(gauge.widest, 0.01);
  EXPECT_FALSE(gauge.split);
  EXPECT_EQ(driver.statistics().own_error, 0);
}

TEST(Carrying, ACarOnABargeIsPredictedExactlyAndRidesAlong) {
  Session session(setup_with({"sedan", "barge"}, sea_level()));
  SessionClient& client = session.join(kSlowLink);
  const VehicleId barge = session.authority.spawn(ModelId{1}, Placement{{100, 0}});
  const double deck =
      session.truth(barge).body.position.z + session.world().spec(ModelId{1}).chassis.max.z;
  session.authority.apply(Respawn{client.id(), {{100, 0}}});
  const double wheels =
      session.truth(client.id()).body.position.z - session.world().spec({}).rest_height;
  session.authority.apply(Respawn{client.id(), {.at = {100, 0}, .lift = deck - wheels + 0.05}});
  session.authority.drive(barge, {.throttle = 1, .steer = 0.3F});
  client.input.handbrake = true;
  client.input.brake = 1;
  session.run(3);
  ErrorRecorder recorder(session);
  recorder.watch(client);
  const std::uint64_t replayed = client.statistics().replay_steps;
  session.run(8);
  const Vec3 at = session.truth(client.id()).body.position;
  EXPECT_GT(length(at.xy() - Vec2{100, 0}), 10);
  EXPECT_LT(distance(at, session.truth(barge).body.position), 2);
  // Nothing is replayed unless a snapshot differs from the prediction in some bit.
  EXPECT_EQ(client.statistics().replay_steps, replayed);
  EXPECT_LE(recorder.error(1, [](const ErrorSample&) { return true; }),
            CorrectionSettings().ignore_distance);
}

TEST(LooseBodies, APushedCrateEndsWhereTheServerHasItAndThenCostsNothing) {
  Session session(setup_with({"sedan", "crate"}, sleepy_level()));
  SessionClient& driver = session.join(kRoughLink);
  const VehicleId crate = session.authority.spawn(ModelId{1}, Placement{{8, 0.2}});
  SessionClient& observer = session.join(kRoughLink, {.spectate = true});
  session.run(2);
  driver.input.throttle = 0.4F;
  session.run(5);
  driver.input = {.brake = 1};
  session.run(7);
  ASSERT_TRUE(session.truth(crate).asleep);
  EXPECT_GT(session.truth(crate).body.position.x, 10);
  for (const SessionClient* client : {&driver, &observer}) {
    const Vec3 shown = client->replica->find(crate)->state.body.position;
    EXPECT_LT(distance(shown, session.truth(crate).body.position), 0.01);
    const std::uint64_t updates = client->statistics().remote_updates;
    session.run(1);
    EXPECT_EQ(client->statistics().remote_updates, updates);
  }
}

}  // namespace
}  // namespace switchback
