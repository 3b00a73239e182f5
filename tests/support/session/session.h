// A server and its clients in one process, in virtual time, over sealed, emulated links.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "client/replica/replica.h"
#include "common/net/encryption/identity.h"
#include "common/net/memory_network.h"
#include "server/authority/authority.h"

namespace switchback {

struct SessionClient {
  Identity identity;
  std::unique_ptr<Transport> transport;
  std::unique_ptr<Replica> replica;
  Input input;
  // If set, it is called after each of the client's ticks, and may change `input`.
  std::function<void(SessionClient&)> after_tick;
  bool stalled = false;  // its program is not running

  VehicleId id() const { return replica->own_vehicle(); }
  const ShownVehicle& own() const { return *replica->find(id()); }
  const ReplicaStatistics& statistics() const { return replica->statistics(); }
  LinkSpec& link() const { return *transport->link(); }
};

struct SessionSetup {
  std::shared_ptr<const Level> level;
  std::vector<OfferedVehicle> vehicles;
  AuthoritySettings settings;
  double start_time = 0;
  std::uint64_t seed = 1;
};

class Session {
 public:
  explicit Session(const SessionSetup& setup);

  // Starts to connect. The link is given as for `--link`; empty is a perfect one.
  SessionClient& connect(std::string_view link = "", ReplicaSettings settings = {},
                         std::uint32_t host = 0, const Identity& identity = generate_identity());
  // Connects, and runs until the client plays. Throws if it never does.
  SessionClient& join(std::string_view link = "", ReplicaSettings settings = {},
                      const Identity& identity = generate_identity());
  // Ends a client's program without a word to the server.
  void kill(SessionClient& client);

  // One tick of the server, and whatever falls due on the clients meanwhile.
  void tick();
  void run(double seconds);
  // Returns the seconds that it took, or nothing if `done` was not true in time.
  std::optional<double> run_until(const std::function<bool()>& done, double most_seconds);

  double now() const { return now_; }
  const World& world() const { return authority.world(); }
  // The server's copy, now.
  const VehicleState& truth(VehicleId id) const { return *world().find(id); }

  MemoryNetwork network;
  std::unique_ptr<Transport> listener;
  Authority authority;
  std::list<SessionClient> clients;
  std::function<void()> after_server_tick;
  bool server_stalled = false;

 private:
  void run_clients();

  double now_;
};

// A vehicle as a client showed it at one tick, beside the truth about that tick.
struct ErrorSample {
  Tick tick = 0;
  VehicleId viewer = kNoVehicle;
  VehicleId vehicle = kNoVehicle;
  double error = 0;  // meters from where the server had it
  double range = 0;  // meters from the viewer's vehicle, on the server
  double speed = 0;  // on the server
  double corrected_by = 0;
  bool teleported = false;
  bool respawned = false;  // the server had put it elsewhere, and the client had yet to hear

  bool own() const { return viewer == vehicle; }
};

// Measures clients from outside, by what they show and what the server then has.
class ErrorProbe {
 public:
  // After each tick of a client.
  void record(const Replica& replica);
  // After each tick of the server. Returns the sightings of that tick.
  std::vector<ErrorSample> compare(const World& world);

 private:
  struct ShownPosition {
    ErrorSample sample;
    Vec3 position;
    std::uint8_t respawns = 0;
  };
  std::map<Tick, std::vector<ShownPosition>> shown_;
};

// The value that `share` of them do not exceed; 0 for none.
double percentile(std::vector<double> values, double share);

}  // namespace switchback
