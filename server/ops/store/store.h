// A server's key, bans and best laps, in a database that several servers may share. See
// docs/internals/formats.md.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/net/encryption/identity.h"
#include "server/ops/store/records.h"

namespace switchback {

// Any thread may call any member.
class Store {
 public:
  // Makes the folder and the database if need be. Throws InputError for a file that it will not
  // use, which it leaves as it is, and std::runtime_error if it cannot read or write.
  explicit Store(const std::string& folder);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  // Stores the laps that still wait.
  ~Store();

  // These never wait for the disk, so a tick may call them.
  const Identity& identity() const;
  std::optional<Ban> find_ban(const std::optional<PublicKey>& key, std::uint32_t host,
                              UnixTime now = unix_time()) const;
  // The oldest first.
  std::vector<Ban> bans(UnixTime now = unix_time()) const;
  // Grows whenever the bans change, here or in another process.
  std::uint64_t bans_revision() const;
  std::uint64_t failed_writes() const;
  // Stores it soon, if it beats the best. A failure goes to the log.
  void submit_lap(BestLap lap);
  // The submitted laps that were the best and are now on the disk, each once.
  std::vector<BestLap> take_stored_laps();

  // These return once the disk has the change, so a tick must not call them. They throw
  // std::runtime_error, and change nothing, if it cannot be written.
  //
  // Replaces any ban of the same target. Throws InputError past a limit.
  void add_ban(const Ban& ban);
  // Whether there was one.
  bool remove_ban(const BanTarget& target);
  // By the names of the level and the vehicle.
  std::vector<BestLap> best_laps();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace switchback
