#include "client/desktop/models/body_panels.h"

#include <array>

#include "client/desktop/models/materials.h"
#include "common/core/scalar.h"

namespace switchback::desktop {
namespace {

using materials::kGlass;
using materials::kPaint;
using materials::kTrim;
using materials::kUnderside;

constexpr double kArchGap = 1.17;  // an arch's radius over its wheel's

// The places along a shell at which it needs a ring: its sections, and points around each arch.
std::vector<double> stations(const Envelope& envelope, const std::vector<CrossSection>& sections) {
  constexpr int kArchSteps = 8;
  std::vector<double> all;
  all.reserve(sections.size());
  for (const CrossSection& section : sections) all.push_back(envelope.at(section.along, 0, 0).x);
  const double rear = all.front();
  const double front = all.back();
  for (const WheelArch& arch : envelope.arches) {
    const double radius = kArchGap * arch.wheel_radius;
    for (int step = 0; step <= kArchSteps; ++step) {
      all.push_back(arch.x + 0.999 * radius * std::cos(kPi * step / kArchSteps));
    }
    all.insert(all.end(), {arch.x - 1.06 * radius, arch.x + 1.06 * radius});
  }
  std::erase_if(all, [&](double x) { return x < rear || x > front; });
  std::ranges::sort(all);
  return all;
}

CrossSection section_at(const std::vector<CrossSection>& sections, double along) {
  std::size_t next = 1;
  while (next + 1 < sections.size() && sections[next].along < along) ++next;
  const CrossSection& from = sections[next - 1];
  const CrossSection& to = sections[next];
  const double share = (along - from.along) / (to.along - from.along);
  return {along, mix(from.width, to.width, share), mix(from.bottom, to.bottom, share),
          mix(from.top, to.top, share)};
}

// The height of a side's lower edge, which rises around each wheel.
double sill_height(const Envelope& envelope, double x, double bottom) {
  for (const WheelArch& arch : envelope.arches) {
    const double rise_squared = square(kArchGap * arch.wheel_radius) - square(x - arch.x);
    if (rise_squared > 0) {
      bottom = std::max(bottom, envelope.ground + arch.wheel_radius + std::sqrt(rise_squared));
    }
  }
  return bottom;
}

// Up the left side from the floor: wheel well, sill, flank, shoulder and deck.
Ring shell_ring(const Envelope& envelope, const CrossSection& section) {
  const Vec3 low = envelope.at(section.along, section.width, section.bottom);
  const double top = envelope.at(0, 0, section.top).z;
  const double unit = 0.05 * (envelope.roof - envelope.floor);
  const double sill = sill_height(envelope, low.x, low.z);
  double well = 0.8 * low.y;
  for (const WheelArch& arch : envelope.arches) well = std::min(well, 0.85 * arch.inner_y);
  const auto point = [&](double width, double z, double over_sill) {
    return Vec3{low.x, low.y * width, std::max(z, sill + over_sill * unit)};
  };
  return mirrored({{low.x, well, low.z},
                   {low.x, well, sill},
                   point(0.99, sill, 0),
                   point(1, sill, 0.7),
                   point(1, top - 2.4 * unit, 0.8),
                   point(0.97, top - 0.8 * unit, 1),
                   point(0.88, top, 1.3),
                   {low.x, 0.4 * low.y, top + 0.5 * unit}});
}

// Back along the left side: windshield, pillar, window, pillar, window, pillar and rear window.
Ring cabin_ring(const Envelope& envelope, const HorizontalSlice& deck) {
  constexpr std::array<Vec2, 8> kPlan{{{1, 0.4},
                                       {0.98, 0.88},
                                       {0.94, 1},
                                       {0.52, 1},
                                       {0.48, 1},
                                       {0.12, 1},
                                       {0.015, 0.84},
                                       {0, 0.4}}};
  Ring left;
  for (const Vec2& point : kPlan) {
    left.push_back(
        envelope.at(mix(deck.rear, deck.front, point.x), deck.width * point.y, deck.height));
  }
  return mirrored(left);
}

// Both rings above have eight points a side. Gives the left face that matches `face`; 7 and 15
// cross the middle.
std::size_t left_face(std::size_t face) { return face > 7 && face < 15 ? 14 - face : face; }

}  // namespace

Vec3 Envelope::at(double along, double across, double up) const {
  return {mix(rear, front, along), half_width * across, mix(floor, roof, up)};
}

void add_shell(MeshBuilder& mesh, const Envelope& envelope,
               const std::vector<CrossSection>& sections, const Material& trim) {
  std::vector<Ring> rings;
  for (const double x : stations(envelope, sections)) {
    const double along = (x - envelope.rear) / (envelope.front - envelope.rear);
    rings.push_back(shell_ring(envelope, section_at(sections, along)));
  }
  const auto skin = [&](std::size_t, std::size_t face) {
    const std::size_t left = left_face(face);
    if (left < 2 || left == 15) return kUnderside;
    return left == 2 ? trim : kPaint;
  };
  mesh.loft(rings, skin, kPaint);
}

void add_cabin(MeshBuilder& mesh, const Envelope& envelope, const HorizontalSlice& belt,
               const HorizontalSlice& eaves, const Material& roof) {
  const auto inset = [&](double share, double height) {
    const double cut = share * (eaves.front - eaves.rear);
    return cabin_ring(envelope, {eaves.rear + cut, eaves.front - cut, eaves.width * (1 - 2 * share),
                                 mix(eaves.height, 1, height)});
  };
  HorizontalSlice buried = belt;
  buried.height -= 0.1;
  const auto skin = [&](std::size_t ring, std::size_t face) {
    if (ring != 1) return ring == 0 ? kPaint : roof;
    const std::size_t left = left_face(face);
    if (left == 1 || left == 5) return kPaint;
    return left == 3 ? kTrim : kGlass;
  };
  mesh.loft({cabin_ring(envelope, buried), cabin_ring(envelope, belt), inset(0, 0),
             inset(0.04, 0.65), inset(0.16, 1)},
            skin, roof);

  const Vec3 mirror = envelope.at(mix(belt.rear, belt.front, 0.86), belt.width, belt.height);
  const double size = 0.12 * envelope.half_width;
  mesh.box_pair(mirror, mirror + Vec3{0.8, 2, 1.15} * size, kPaint, 0.25 * size);
}

}  // namespace switchback::desktop
