#include "client/desktop/effects/skid_marks.h"

namespace switchback::desktop {

void SkidMarks::extend(End& end, SkidEdge edge, Color color, double now) {
  const bool finishes = edge.opacity <= 0;
  if (!end) {
    if (!finishes) end = {edge.middle, edge.to_left, 0};
    return;
  }
  if (distance(end->middle, edge.middle) >= kMinSegmentLength) {
    // A tire that reverses must not twist its track.
    if (dot(edge.to_left, end->to_left) < 0) edge.to_left = -edge.to_left;
    if (segments_.size() == kCapacity) segments_.pop_front();
    segments_.push_back({{*end, edge, color}, now});
    end = edge;
    if (finishes) end.reset();
  }
}

void SkidMarks::drop_expired(double now) {
  while (!segments_.empty() && now - segments_.front().time >= kLifetime) segments_.pop_front();
}

std::vector<Skid> SkidMarks::skids(const View& view, double now) const {
  constexpr double kFadeSeconds = 10;
  constexpr double kFadeSegments = 600;
  constexpr double kSightRange = 150;  // m
  std::vector<Skid> skids;
  std::size_t room =
      kCapacity - segments_.size();  // segments that can be laid before this one goes
  for (const auto& [skid, time] : segments_) {
    const double fade = saturate(std::min((kLifetime - (now - time)) / kFadeSeconds,
                                          static_cast<double>(++room) / kFadeSegments));
    const double range = distance(skid.to.middle, view.eye.origin);
    if (range > kSightRange) continue;
    const double reach = distance(skid.from.middle, skid.to.middle) + length(skid.to.to_left);
    if (!view.may_see(Box::around(skid.to.middle, {reach, reach, reach}))) continue;
    Skid& shown = skids.emplace_back(skid);
    for (SkidEdge* edge : {&shown.from, &shown.to}) {
      edge->opacity *= fade * saturate(3 * (1 - range / kSightRange));
    }
  }
  return skids;
}

}  // namespace switchback::desktop
