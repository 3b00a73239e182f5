// The wheels' own motion along their suspensions, for vehicles whose tires give, whose wheels have
// mass, or whose springs and links are more than linear.
//
// A hub rides on its tire and under its spring, and its rate v at the end of the tick is one more
// unknown. The body's mass includes the hubs', so with h the row of a hub's path, T the tire's
// impulse and S the suspension's:
//   hub:   m (v - v₀) + m h · (V - V₀ - g dt) = T - S
//   body:  M (V - V_free) + Σ m h (v - v₀) = Σ T × the contact's row + the tires' grip
// Within a mode T and S are linear, so each axle's two rates drop out and leave six unknowns.
#pragma once

#include <span>

#include "common/vehicle/parts/corner_batch.h"
#include "common/vehicle/step_context.h"

namespace switchback {

class HubSolver {
 public:
  // Estimates the corners' loads.
  HubSolver(std::span<const Wheel> wheels, std::span<CornerBatch> corners, StepContext& step);

  double compression(std::size_t wheel) const { return hubs_[wheel].start; }

  // Linearizes each tire and suspension about the last solution, and puts the tire's law in place
  // of the corner's spring. Returns whether the laws that were tried still hold.
  bool relinearize();
  // What the hubs add to the body's system, beyond those springs.
  void add_to(BodyMatrix& matrix, Vec6& impulse) const;
  // Reads the result of a solve, once the corners have, and sets their loads.
  void read_solution(const Vec6& body_velocity);
  // Stores the hubs' states, and gives the body the reaction to their motion.
  void finish();

 private:
  struct HubMotion {
    Vec6 path{};  // h
    double start = 0;
    double start_rate = 0;
    double rate = 0;
    double stop = 0;  // 1 on the hard stop, -1 at full droop
    // T = tire_constant + tire_slope × (the contact's rate - v)
    double tire_constant = 0;
    double tire_slope = 0;
    // S = constant + own_slope × v + other_slope × the other side's v
    double constant = 0;
    double own_slope = 0;
    double other_slope = 0;
    // v = free_rate - response · V
    double free_rate = 0;
    Vec6 response{};
    Vec6 coupling{};  // the impulse that the body loses for each unit of v
  };
  struct SpringImpulse {
    double impulse;
    double slope;  // for each meter more of compression in the tick
  };

  CornerBatch& corners_of(std::size_t wheel) const { return corners_[wheel / kLanes]; }
  double stroke_of(std::size_t wheel) const;
  double tire_impulse(std::size_t wheel) const;
  double suspension_impulse(std::size_t wheel) const;
  SpringImpulse spring_impulse(std::size_t wheel) const;
  double link_impulse(std::size_t wheel) const;
  void start_at_rest(HubStates& states) const;
  void relinearize_tire(std::size_t wheel);
  void relinearize_suspension(std::size_t wheel);
  void eliminate(std::size_t wheel);
  void set_loads(const auto& impulse_of) const;

  std::span<const Wheel> wheels_;
  std::span<CornerBatch> corners_;
  StepContext& step_;
  InlineVector<HubMotion, kMaxWheels> hubs_;
};

}  // namespace switchback
