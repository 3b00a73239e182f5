// The stages of one tick, and the memory that they reuse.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "common/core/workers.h"
#include "common/sim/actor.h"
#include "common/sim/arms/arms.h"
#include "common/sim/broadphase.h"
#include "common/sim/contact_finder.h"
#include "common/sim/contact_solver.h"
#include "common/sim/crash/momentum_keeping.h"
#include "common/sim/driving.h"
#include "common/sim/sleep.h"
#include "common/sim/stage.h"
#include "common/sim/towing.h"
#include "common/world/blow.h"
#include "common/world/event.h"
#include "common/world/world_state.h"

namespace switchback {

using Models = std::deque<Model>;  // by id; a deque never moves them

class Stepper {
 public:
  // There is one input for each vehicle, and all are used up.
  void step(const Stage& stage, const Models& models, std::span<std::optional<Input>> inputs,
            double dt, WorldState& world);

  std::span<const Event> events() const { return events_; }
  std::span<const Blow> blows() const { return blows_; }
  // It comes out among the next step's events.
  void announce(const Event& event) { announced_.push_back(event); }
  void forget_announced() { announced_.clear(); }
  void set_workers(std::shared_ptr<const Workers> workers) { workers_ = std::move(workers); }

 private:
  // What one run of consecutive vehicles or pairs has found. Batches are joined in order, so it
  // does not matter which thread made which.
  struct alignas(64) Batch {
    std::vector<Event> events;
    std::vector<Reaction> reactions;
    Collisions collisions;
    std::vector<std::uint32_t> geared;
  };

  // Calls `work(index, batch, thread)` for each index under `count`, and then joins the batches.
  template <class Work>
  void in_batches(std::size_t count, const Work& work);

  void take_inputs(const Models& models, std::span<std::optional<Input>> inputs, double dt,
                   WorldState& world);
  void add_tools(const Stage& stage, double dt);
  std::span<const BodyPair> find_neighbors();
  void rouse_sleepers(const Stage& stage, std::span<const BodyPair> pairs);
  void drive_vehicles(const Stage& stage, double dt);
  void find_contacts(const Stage& stage, std::span<const BodyPair> pairs, double dt);
  void report_hits(double dt);
  void move_bodies(const Stage& stage, double dt);

  std::shared_ptr<const Workers> workers_ = std::make_shared<Workers>();
  std::vector<Batch> batches_;
  std::deque<ContactFinder> finders_;  // one for each thread
  Tick tick_ = 0;                      // the one being made
  std::vector<Actor> actors_;          // the vehicles, and then their tools
  std::size_t vehicle_count_ = 0;
  std::vector<std::uint32_t> geared_;  // the indices of those whose model has gear
  std::vector<BodyPair> joined_;
  std::atomic<bool> some_sleep_ = false;
  std::atomic<bool> some_tow_ = false;
  // Each actor's neighbors lie together, from neighbor_starts_[i] to neighbor_starts_[i + 1].
  std::vector<const Actor*> neighbors_;
  std::vector<std::size_t> neighbor_starts_;
  std::vector<Reaction> reactions_;
  std::vector<Event> events_;
  std::vector<Event> announced_;
  std::vector<Blow> blows_;
  Broadphase broadphase_;
  Sleep sleep_;
  Towing towing_;
  Arms arms_;
  MomentumKeeping keeping_;
  Collisions collisions_;
  ContactSolver solver_;
};

}  // namespace switchback
