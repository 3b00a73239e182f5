#include "common/level/wheel_contact.h"

#include <algorithm>
#include <utility>

#include "common/core/scalar.h"

namespace switchback {
namespace {

// A hit is a contact of its own once it stands this far clear of the planes of the others.
constexpr double kOwnContact = 0.002;

}  // namespace

void WheelHits::keep(const WheelHit& hit) {
  if (hits_.full()) {
    if (hit.lift <= hits_.back().lift) return;
    hits_.pop_back();
  }
  hits_.push_back(hit);
  for (std::size_t place = hits_.size() - 1; place > 0 && hit.lift > hits_[place - 1].lift;
       --place) {
    std::swap(hits_[place], hits_[place - 1]);
  }
}

WheelContact WheelHits::rest() const {
  if (hits_.empty()) return {};
  // A hit on or under another's plane is only the seam between two triangles.
  struct Share {
    const WheelHit* hit;
    double weight;
  };
  InlineVector<Share, 3> shares;
  shares.push_back({hits_.data(), 1});
  double total = 1;
  for (std::size_t i = 1; i < hits_.size() && !shares.full(); ++i) {
    double clear = kOwnContact;
    for (const Share& share : shares) {
      clear = std::min(clear, dot(share.hit->normal, hits_[i].point - share.hit->point));
    }
    const double weight = saturate(1 - (hits_[0].lift - hits_[i].lift) / kTireDeflection) *
                          saturate(clear / kOwnContact);
    if (weight < 1e-3) continue;
    shares.push_back({&hits_[i], weight});
    total += weight;
  }

  WheelContact rest{.contacts = static_cast<int>(shares.size()), .hit = hits_[0]};
  if (shares.size() > 1) {
    // Each contact pushes along its own normal, with its share of the suspension's force.
    Vec3 push;
    rest.hit.point = {};
    for (const auto& [hit, weight] : shares) {
      push += hit->normal * (weight / total / hit->normal.z);
      rest.hit.point += hit->point * (weight / total);
    }
    for (const auto& [hit, weight] : shares) {
      rest.wedge += weight / total * std::abs(hit->normal.x / hit->normal.z - push.x);
    }
    rest.hit.normal = normalized(push);
  }
  // A leaning cylinder touches with its edge, but a tire gives, and bears on its middle.
  rest.hit.point.y = 0;
  return rest;
}

}  // namespace switchback
