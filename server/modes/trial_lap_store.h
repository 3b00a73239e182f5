// Where a time trial's best laps outlast the mode. No call waits for a disk.
#pragma once

#include <future>
#include <memory>
#include <string>

#include "common/net/transport.h"
#include "proto/content/blob.h"
#include "server/modes/trial_lap.h"

namespace switchback {

// Whose best it is. An edited level or a tuned vehicle starts afresh.
struct TrialKey {
  ContentHash level{};
  ContentHash vehicle{};
  PublicKey player{};
};

// Each may be null.
struct TrialBests {
  std::shared_ptr<const TrialLap> own;
  std::shared_ptr<const TrialLap> server;  // of all players
};

struct TrialSubmission {
  TrialKey key;
  std::string level_name;
  std::string vehicle_name;
  std::shared_ptr<const TrialLap> lap;
  std::shared_ptr<const Bytes> level_blob;
  Bytes vehicle_blob;
};

class TrialLapStore {
 public:
  virtual ~TrialLapStore() = default;

  // With the laps that were submitted before. A failure goes to the log, and gives none.
  virtual std::future<TrialBests> load_trial_bests(const TrialKey& key) = 0;
  // Keeps it if it is the player's best.
  virtual void submit_trial_lap(TrialSubmission submission) = 0;
};

}  // namespace switchback
