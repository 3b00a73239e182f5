#include "client/desktop/menu/library.h"

#include <algorithm>
#include <utility>

namespace switchback::desktop {

void Library::rescan() {
  if (waiting_.empty()) waiting_.emplace_back([](const std::string& /*folder*/) { return ""; });
}

void Library::add(const std::string& path) {
  waiting_.emplace_back([path](const std::string& folder) { return add_to_library(folder, path); });
}

void Library::remove_link(const std::string& link) {
  waiting_.emplace_back([link](const std::string& folder) {
    remove_library_link(folder, link);
    return "";
  });
}

std::optional<Library::Outcome> Library::poll() {
  if (!folder_) waiting_.clear();
  if (running_.valid()) {
    if (running_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
      return std::nullopt;
    auto [outcome, items] = running_.get();
    items_ = std::move(items);
    return outcome;
  }
  if (waiting_.empty()) return std::nullopt;
  running_ = std::async(std::launch::async,
                        [change = waiting_.front(), folder = folder(), items = items_]() mutable {
                          Outcome outcome;
                          try {
                            outcome.added = change(folder);
                            items = scan_library(folder, items);
                          } catch (const std::exception& error) {
                            outcome.error = error.what();
                          }
                          return std::pair(outcome, items);
                        });
  waiting_.pop_front();
  return std::nullopt;
}

const LibraryItem* Library::find(const std::string& path) const {
  const auto found = std::ranges::find(items_, path, &LibraryItem::path);
  return found != items_.end() ? &*found : nullptr;
}

std::vector<std::string> Library::usable(LibraryItem::Kind kind) const {
  std::vector<std::string> paths;
  for (const LibraryItem& item : items_) {
    if (item.kind == kind && item.error.empty()) paths.push_back(item.path);
  }
  return paths;
}

}  // namespace switchback::desktop
