// The menu's list of the user's own things, which another thread keeps up to date.
#pragma once

#include <deque>
#include <functional>
#include <future>
#include <optional>
#include <span>
#include <string>
#include <vector>
#include "client/desktop/menu/library_files.h"

namespace switchback::desktop {

class Library {
 public:
  // Of one change that was asked for.
  struct Outcome {
    std::string added;  // the item's path
    std::string error;
  };

  // With no folder it stays empty.
  explicit Library(std::optional<std::string> folder) : folder_(std::move(folder)) { rescan(); }

  // Each takes effect in a later `poll`.
  void rescan();
  void add(const std::string& path);
  void remove_link(const std::string& link);
  // Returns the outcome of a change or a scan that has just ended.
  std::optional<Outcome> poll();

  bool is_busy() const { return running_.valid() || !waiting_.empty(); }
  std::string folder() const { return folder_.value_or(""); }
  std::span<const LibraryItem> items() const { return items_; }
  // Null if there is none.
  const LibraryItem* find(const std::string& path) const;
  // The paths of those of a kind that have no error.
  std::vector<std::string> usable(LibraryItem::Kind kind) const;

 private:
  // From the folder to the path of what it added, if anything.
  using Change = std::function<std::string(const std::string&)>;

  std::optional<std::string> folder_;
  std::vector<LibraryItem> items_;
  std::deque<Change> waiting_;
  std::future<std::pair<Outcome, std::vector<LibraryItem>>> running_;
};

}  // namespace switchback::desktop
