#include "server/ops/store/store.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <utility>

#include "common/core/error.h"
#include "common/platform/clock.h"
#include "common/platform/file_system.h"
#include "common/platform/log.h"
#include "common/platform/stop_signal.h"
#include "server/ops/store/schema.h"
#include "server/ops/store/trial_tables.h"

namespace switchback {

// Seconds to wait for another process's lock.
constexpr double kBusyTimeout = 5;
constexpr double kBusyTimeoutWhenStopping = 0.2;
constexpr std::chrono::seconds kRefreshInterval{1};
constexpr std::size_t kMaxWaitingLaps = 4096;

UnixTime unix_time() { return static_cast<UnixTime>(wall_seconds()); }
std::string utc_text(UnixTime time) {
  constexpr UnixTime kEndOfYear9999 = 253'402'300'799;  // an edited row may hold any number
  // Windows' `gmtime` ends at the year 3000.
  const std::chrono::sys_seconds when{
      std::chrono::seconds(std::clamp(time, UnixTime{0}, kEndOfYear9999))};
  const auto day = std::chrono::floor<std::chrono::days>(when);
  const std::chrono::year_month_day date(day);
  return fmt::format("{}-{:02}-{:02}T{:%T}Z", int{date.year()}, unsigned{date.month()},
                     unsigned{date.day()}, when - day);
}

Store::Store(const std::string& folder) {
  const std::string path = (std::filesystem::path(folder) / "server.db").string();
  // Servers that start together take turns, so that they make one key.
  const FolderLock lock(path);
  prepare_database_file(path);
  try {
    database_.emplace(path, [this](double waited) {
      return waited < (closing_ || stop_requested() ? kBusyTimeoutWhenStopping : kBusyTimeout);
    });
    update_schema(*database_);
    data_version_ = database_->integer("PRAGMA data_version");
    publish(tables::read_bans(*database_));
    identity_ = tables::read_identity(*database_);
  } catch (const sqlite::Error& error) {
    if (!error.is_damage) throw;
    throw InputError(fmt::format("{}. It is damaged: restore it, or move it away", error.what()));
  }
  thread_ = std::thread(log::with_same_sink([this] { work(); }));
}

Store::~Store() {
  {
    const std::lock_guard lock(memory_mutex_);
    closing_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

std::optional<Ban> Store::find_ban(const std::optional<PublicKey>& key, std::uint32_t host,
                                   UnixTime now) const {
  const auto all = current_bans();
  for (const auto found : {key ? all->find(*key) : all->end(), all->find(host)}) {
    if (found != all->end() && found->second.holds_at(now)) return found->second;
  }
  return std::nullopt;
}

std::vector<Ban> Store::bans(UnixTime now) const {
  const auto all = current_bans();
  std::vector<Ban> holding;
  for (const auto& [target, ban] : *all) {
    if (ban.holds_at(now)) holding.push_back(ban);
  }
  std::ranges::stable_sort(holding, {}, &Ban::created);
  return holding;
}

void Store::submit_lap(BestLap lap) {
  const std::lock_guard lock(memory_mutex_);
  if (waiting_.size() + stored_.size() >= kMaxWaitingLaps) {
    ++failed_writes_;
    log::error("a lap is not stored: the disk is not keeping up");
    return;
  }
  waiting_.push_back(std::move(lap));
  wake_.notify_one();
}

std::vector<BestLap> Store::take_stored_laps() {
  const std::lock_guard lock(memory_mutex_);
  return std::exchange(stored_, {});
}

void Store::submit_mode_records(const RecordTexts& changes) {
  if (changes.empty()) return;
  const std::lock_guard lock(memory_mutex_);
  for (const auto& [name, text] : changes) waiting_records_[name] = text;
}

void Store::submit_trial_lap(TrialSubmission submission) {
  const std::lock_guard lock(memory_mutex_);
  if (waiting_trial_laps_.size() >= kMaxWaitingLaps) {
    ++failed_writes_;
    log::error("a lap is not stored: the disk is not keeping up");
    return;
  }
  waiting_trial_laps_.push_back(std::move(submission));
}

std::future<TrialBests> Store::load_trial_bests(const TrialKey& key) {
  const std::lock_guard lock(memory_mutex_);
  wake_.notify_one();
  return trial_requests_.emplace_back(key, std::promise<TrialBests>()).second.get_future();
}

RecordTexts Store::mode_records() {
  const std::lock_guard lock(disk_mutex_);
  return tables::read_mode_records(*database_);
}

void Store::add_ban(const Ban& ban) {
  change_bans([&] { tables::write_ban(*database_, ban, unix_time()); });
}

bool Store::remove_ban(const BanTarget& target) {
  bool found = false;
  change_bans([&] { found = tables::erase_ban(*database_, target, unix_time()); });
  return found;
}

std::vector<BestLap> Store::best_laps() {
  const std::lock_guard lock(disk_mutex_);
  return tables::read_laps(*database_);
}

std::shared_ptr<const tables::Bans> Store::current_bans() const {
  const std::lock_guard lock(memory_mutex_);
  return bans_;
}

void Store::publish(tables::Bans fresh) {
  if (fresh == *current_bans()) return;
  auto other = std::make_shared<const tables::Bans>(std::move(fresh));
  const std::lock_guard lock(memory_mutex_);
  bans_.swap(other);
  ++revision_;
}

void Store::write(const std::function<void()>& change) {
  try {
    database_->transact([&] {
      require_current_schema(*database_);
      change();
    });
  } catch (const InputError&) {
    throw;
  } catch (const std::exception& error) {
    ++failed_writes_;
    log::error("a change is not stored: {}", error.what());
    throw;
  }
}

void Store::change_bans(const std::function<void()>& change) {
  const std::lock_guard lock(disk_mutex_);
  tables::Bans fresh;
  write([&] {
    change();
    fresh = tables::read_bans(*database_);
  });
  publish(std::move(fresh));
}

// Returns those that are now on the disk.
std::vector<BestLap> Store::write_laps(const std::vector<BestLap>& laps) {
  std::vector<BestLap> best;
  try {
    write([&] {
      for (const BestLap& lap : laps) {
        if (tables::write_lap(*database_, lap)) best.push_back(lap);
      }
    });
  } catch (const std::exception&) {
    best.clear();
  }
  return best;
}

void Store::write_mode_records() {
  RecordTexts changes;
  {
    const std::lock_guard lock(memory_mutex_);
    changes.swap(waiting_records_);
  }
  try {
    if (!changes.empty()) write([&] { tables::write_mode_records(*database_, changes); });
  } catch (const std::exception&) {
    const std::lock_guard lock(memory_mutex_);
    waiting_records_.merge(changes);  // but for those that have changed again
  }
}

void Store::serve_trials() {
  std::vector<TrialSubmission> laps;
  decltype(trial_requests_) requests;
  {
    const std::lock_guard lock(memory_mutex_);
    laps.swap(waiting_trial_laps_);
    requests.swap(trial_requests_);
  }
  try {
    if (!laps.empty()) {
      write([&] {
        for (const TrialSubmission& lap : laps)
          tables::write_trial_lap(*database_, lap, unix_time());
      });
    }
  } catch (const std::exception&) {
    const std::lock_guard lock(memory_mutex_);
    waiting_trial_laps_.insert(waiting_trial_laps_.begin(), laps.begin(), laps.end());
  }
  for (auto& [key, answer] : requests) {
    TrialBests bests;
    try {
      bests = tables::read_trial_bests(*database_, key);
    } catch (const std::exception& error) {
      log::error("a player's best laps are not read: {}", error.what());
    }
    answer.set_value(std::move(bests));
  }
}

void Store::follow_other_servers() {
  try {
    const std::int64_t version = database_->integer("PRAGMA data_version");
    if (version != data_version_) publish(tables::read_bans(*database_));
    data_version_ = version;
    unreadable_ = false;
  } catch (const std::exception& error) {
    if (std::exchange(unreadable_, true) || closing_) return;
    log::warning("the bans stay as they were: {}", error.what());
  }
}

void Store::work() {
  for (bool last = false; !last;) {
    std::vector<BestLap> laps;
    {
      std::unique_lock lock(memory_mutex_);
      wake_.wait_for(lock, kRefreshInterval,
                     [&] { return closing_ || !waiting_.empty() || !trial_requests_.empty(); });
      last = closing_;
      laps.swap(waiting_);
    }
    const std::lock_guard disk(disk_mutex_);
    if (!laps.empty()) {
      const std::vector<BestLap> best = write_laps(laps);
      const std::lock_guard lock(memory_mutex_);
      stored_.insert(stored_.end(), best.begin(), best.end());
    }
    write_mode_records();
    serve_trials();
    if (!closing_) follow_other_servers();
  }
}

}  // namespace switchback
