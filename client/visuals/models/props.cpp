// Bodies that do not move themselves.
#include "client/visuals/models/generated_models.h"
#include "client/visuals/models/materials.h"

namespace switchback {
namespace {

using namespace materials;

// Each point of the profile is a share of the half width and one of the height.
void add_lathed(const Envelope& envelope, std::vector<Vec2> profile, const FaceMaterials& skin,
                BodyBuilder& body) {
  for (Vec2& point : profile) {
    point = {point.x * envelope.half_width, point.y * (envelope.roof - envelope.floor)};
  }
  body.mesh().lathe(envelope.at(0.5, 0, 0), kUp, profile, skin);
}

}  // namespace

SharedMesh crate_body(const Envelope& envelope) {
  constexpr double kBatten = 0.12;
  constexpr double kInner = 1 - 2 * kBatten;
  BodyBuilder body(envelope);
  for (const double plank : {0.02, 0.26, 0.5, 0.74}) {
    body.centered_box({0.025, 0, plank}, {0.975, 0.95, plank + 0.24}, kWood, 0.025);
  }
  for (const double edge : {0.0, 1 - kBatten}) {
    body.mirrored_boxes({edge, kInner, 0}, {edge + kBatten, 1, 1}, kDarkWood);
    body.mirrored_boxes({kBatten, kInner, edge}, {1 - kBatten, 1, edge + kBatten}, kDarkWood);
    for (const double level : {0.0, 1 - kBatten}) {
      body.centered_box({edge, 0, level}, {edge + kBatten, kInner, level + kBatten}, kDarkWood, 0);
    }
  }
  body.centered_box({0.015, 0, 0.39}, {0.985, 0.3, 0.61}, kMattePaint, 0);
  body.centered_box({0.35, 0, 0.39}, {0.65, 0.97, 0.61}, kMattePaint, 0);
  return body.finish();
}

SharedMesh block_body(const Envelope& envelope) {
  BodyBuilder body(envelope);
  body.centered_box({0, 0, 0}, {1, 1, 0.97}, kConcrete, 0.04);
  body.mesh().hoop(envelope.at(0.5, 0, 0.98), kLeft, 0.3 * envelope.half_width, {0.03, 0.04},
                   kOrange);
  return body.finish();
}

SharedMesh beam_body(const Envelope& envelope, bool spiked) {
  constexpr Material kPrimer{.color = {158, 66, 44}, .gloss = 30};
  const double end = spiked ? 0.92 : 1;
  BodyBuilder body(envelope);
  body.centered_box({0, 0, 0.1}, {end, 0.14, 0.9}, kPrimer, 0);
  for (const double flange : {0.0, 0.86})
    body.centered_box({0, 0, flange}, {end, 1, flange + 0.14}, kPrimer, 0);
  if (spiked) {
    const double point = (1 - end) * (envelope.front - envelope.rear);
    body.mesh().lathe(envelope.at(end, 0, 0.5), kForward, {{envelope.half_width, 0}, {0.01, point}},
                      plain(kMetal));
  }
  return body.finish();
}

SharedMesh bale_body(const Envelope& envelope) {
  constexpr std::array<Material, 4> kScrap{
      kSteel, {.color = {128, 74, 46}}, kDarkPaint, {.color = {150, 140, 124}}};
  constexpr std::size_t kLayers = 9;
  BodyBuilder body(envelope);
  for (std::size_t i = 0; i < kLayers; ++i) {
    const double inset = 0.012 * static_cast<double>(i * 7 % 4);
    const double low = static_cast<double>(i) / kLayers;
    body.centered_box({inset, 0, low}, {0.964 + inset, 1 - 2 * inset, low + 1.0 / kLayers},
                      kScrap[i * 3 % 4], 0.03);
  }
  for (const double along : {0.25, 0.72})
    body.centered_box({along, 0, 0}, {along + 0.03, 1.01, 1.005}, kTrim, 0);
  return body.finish();
}

SharedMesh barrel_body(const Envelope& envelope) {
  const auto skin = [](std::size_t ring, std::size_t) {
    if (ring == 0 || ring == 10) return kSteel;
    return ring == 5 ? kWhitePaint : kPaint;
  };
  BodyBuilder body(envelope);
  add_lathed(envelope,
             {{1, 0},
              {1, 0.03},
              {0.95, 0.035},
              {0.95, 0.3},
              {1, 0.33},
              {0.95, 0.36},
              {0.95, 0.64},
              {1, 0.67},
              {0.95, 0.7},
              {0.95, 0.965},
              {1, 0.97},
              {1, 1},
              {0.9, 1},
              {0.9, 0.97}},
             skin, body);
  body.tube({0.75, 0, 0.97}, {0.75, 0, 0.995}, 0.14, kMetal);
  return body.finish();
}

SharedMesh cone_body(const Envelope& envelope) {
  std::vector<Vec2> profile;
  for (const double up : {0.05, 0.34, 0.48, 0.6, 0.76, 1.0})
    profile.push_back({mix(0.78, 0.13, up), up});
  BodyBuilder body(envelope);
  body.centered_box({0, 0, 0}, {1, 1, 0.06}, kTrim, 0.06);
  add_lathed(
      envelope, profile,
      [](std::size_t ring, std::size_t) { return ring % 2 == 1 ? kWhitePaint : kOrange; }, body);
  return body.finish();
}

SharedMesh ball_body(const Envelope& envelope) {
  constexpr std::size_t kBands = 18;
  std::vector<Vec2> profile;
  for (std::size_t band = 0; band <= kBands; ++band) {
    const double angle = kPi * static_cast<double>(band) / kBands;
    profile.push_back({std::max(std::sin(angle), 0.01), (1 - std::cos(angle)) / 2});
  }
  // Dark patches, by which its spin can be seen.
  const auto skin = [](std::size_t ring, std::size_t point) {
    const bool is_patch =
        (ring / 3 == 1 && point / 2 % 2 == 0) || (ring / 3 == 4 && point / 2 % 2 == 1);
    return is_patch || ring == 0 || ring + 1 == kBands || ring / 2 == 4 ? kTrim : kWhitePaint;
  };
  BodyBuilder body(envelope);
  add_lathed(envelope, profile, skin, body);
  return body.finish();
}

// Its color says what it gives, or is its paint if it gives nothing, and an arrow which way it
// launches.
RenderModel pad_model(const Envelope& envelope, const PadParams& pad, bool is_round) {
  const Color color = pad.repairs       ? Color{90, 230, 110}
                      : pad.boost_s > 0 ? Color{255, 200, 50}
                                        : Color{80, 200, 255};
  const bool is_pickup = !pad.repairs && pad.boost_s == 0 && pad.launch_mps == Vec3{};
  const Material lit =
      is_pickup ? Material{.tinted = 255, .glow = 170} : Material{.color = color, .glow = 170};
  BodyBuilder base(envelope);
  BodyBuilder ready(envelope);
  if (is_round) {
    add_lathed(envelope, {{1, 0}, {0.9, 1}}, plain(kTrim), base);
    add_lathed(envelope, {{0.75, 0}, {0.72, 1.1}}, plain(lit), ready);
  } else {
    base.centered_box({0, 0, 0}, {1, 1, 1}, kTrim, 0);
    ready.centered_box({0.1, 0, 0}, {0.9, 0.8, 1.1}, lit, 0);
  }
  const Vec3 over = envelope.at(0.5, 0, 1) + kUp * 0.8;
  if (pad.launch_mps == Vec3{}) {
    ready.mesh().ball(over, 0.4, lit);
  } else {
    ready.mesh().lathe(over, normalized(pad.launch_mps), {{0.4, -0.4}, {0.01, 0.6}}, plain(lit));
  }
  return {.body = base.finish(), .glow = ready.finish()};
}

SharedMesh boost_flames(const Envelope& envelope) {
  constexpr Material kFlame{.color = {255, 170, 50}, .glow = 255};
  MeshBuilder flames;
  for (const double side : {-0.45, 0.45})
    flames.lathe(envelope.at(0, side, 0.25), -kForward, {{0.1, 0}, {0.17, 0.3}, {0.01, 1.5}},
                 plain(kFlame));
  return flames.finish();
}

SharedMesh plinth_body(const Envelope& envelope) {
  // It goes on below the floor, to meet sloping ground.
  BodyBuilder body(envelope);
  body.stack(
      {{0, 1, 1, -0.15},
       {0, 1, 1, 0.3},
       {0.06, 0.94, 0.88, 0.72},
       {0.08, 0.92, 0.84, 0.86},
       {0.14, 0.86, 0.72, 1}},
      {{1, 0.6}, {0.8, 1}, {0.2, 1}, {0, 0.6}},
      [](std::size_t ring, std::size_t) { return ring == 2 ? kDarkPaint : kConcrete; }, kSteel);
  return body.finish();
}

}  // namespace switchback
