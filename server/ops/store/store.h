// A server's key, bans, best laps and modes' records, in a database that several servers may share.
// See docs/internals/formats.md.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "server/modes/trial_lap_store.h"
#include "server/ops/store/tables.h"

namespace switchback {

// Any thread may call any member.
class Store final : public TrialLapStore {
 public:
  // Makes the folder and the database if need be. Throws InputError for a file that it will not
  // use, which it leaves as it is, and std::runtime_error if it cannot read or write.
  explicit Store(const std::string& folder);
  // Stores what still waits.
  ~Store() override;

  // These never wait for the disk, so a tick may call them.
  const Identity& identity() const { return identity_; }
  std::optional<Ban> find_ban(const std::optional<PublicKey>& key, std::uint32_t host,
                              UnixTime now = unix_time()) const;
  // The oldest first.
  std::vector<Ban> bans(UnixTime now = unix_time()) const;
  // Grows whenever the bans change, here or in another process.
  std::uint64_t bans_revision() const { return revision_; }
  std::uint64_t failed_writes() const { return failed_writes_; }
  // Stores it soon, if it beats the best. A failure goes to the log.
  void submit_lap(BestLap lap);
  // The submitted laps that were the best and are now on the disk, each once.
  std::vector<BestLap> take_stored_laps();
  // Stores them within a second. After a failure, which goes to the log, it keeps trying.
  void submit_mode_records(const RecordTexts& changes);
  // Likewise.
  void submit_trial_lap(TrialSubmission submission) override;
  std::future<TrialBests> load_trial_bests(const TrialKey& key) override;

  // These return once the disk has the change, so a tick must not call them. They throw
  // std::runtime_error, and change nothing, if it cannot be written.
  //
  // Replaces any ban of the same target. Throws InputError past a limit.
  void add_ban(const Ban& ban);
  // Whether there was one.
  bool remove_ban(const BanTarget& target);
  // By the names of the level and the vehicle.
  std::vector<BestLap> best_laps();
  RecordTexts mode_records();

 private:
  std::shared_ptr<const tables::Bans> current_bans() const;
  void publish(tables::Bans fresh);
  void write(const std::function<void()>& change);
  void change_bans(const std::function<void()>& change);
  std::vector<BestLap> write_laps(const std::vector<BestLap>& laps);
  void write_mode_records();
  void serve_trials();
  void follow_other_servers();
  void work();

  Identity identity_;
  std::atomic<bool> closing_ = false;
  std::atomic<std::uint64_t> revision_ = 0;
  std::atomic<std::uint64_t> failed_writes_ = 0;

  // Held while the disk works, so never taken by a tick.
  std::mutex disk_mutex_;
  std::optional<sqlite::Connection> database_;
  std::int64_t data_version_ = 0;  // changes when another connection commits
  bool unreadable_ = false;

  mutable std::mutex memory_mutex_;
  std::condition_variable wake_;
  std::shared_ptr<const tables::Bans> bans_ = std::make_shared<tables::Bans>();
  std::vector<BestLap> waiting_;
  std::vector<BestLap> stored_;
  RecordTexts waiting_records_;
  std::vector<TrialSubmission> waiting_trial_laps_;
  std::vector<std::pair<TrialKey, std::promise<TrialBests>>> trial_requests_;
  std::thread thread_;
};

}  // namespace switchback
