#include "client/replica/connection/content_loader.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "common/core/error.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

// Bytes asked for at once: one fetch fills ENet's own window, and the next waits behind it.
constexpr std::size_t kFetchWindow = 2 * kMaxFetchSize;
// Under the rate of reliable messages at which a server ends the connection.
constexpr RateLimit kFetchLimit{80, 200};

}  // namespace

ContentLoader::ContentLoader(std::vector<BlobInfo> blobs, std::shared_ptr<ContentCache> cache)
    : blobs_(std::move(blobs)),
      cache_(cache ? std::move(cache) : std::make_shared<ContentCache>()) {
  if (blobs_.size() < 2) throw InputError("it names no level or no vehicle");
  models_.resize(blobs_.size() - 1);
  for (std::uint32_t blob = 0; blob < blobs_.size(); ++blob) {
    if (blob > 0 && blobs_[blob].size > kMaxVehicleBlobSize) {
      throw InputError("a vehicle is too large");
    }
    if (take_from_cache(blob)) continue;
    missing_.push_back(blob);
    total_bytes_ += blobs_[blob].size;
  }
}

std::optional<Fetch> ContentLoader::next_fetch(double now) {
  if (asking_ == missing_.size() || open_fetches_.size() == kMaxOpenFetches ||
      std::reduce(open_fetches_.begin(), open_fetches_.end()) >= kFetchWindow ||
      !fetches_.take(kFetchLimit, now)) {
    return std::nullopt;
  }
  const std::uint32_t blob = missing_[asking_];
  const Fetch fetch{blob, asked_,
                    std::min<std::uint32_t>(blobs_[blob].size - asked_, kMaxFetchSize)};
  open_fetches_.push_back(fetch.size);
  asked_ += fetch.size;
  if (asked_ == blobs_[blob].size) {
    ++asking_;
    asked_ = 0;
  }
  return fetch;
}

void ContentLoader::receive(const Chunk& chunk) {
  if (open_fetches_.empty() || chunk.bytes.size() > open_fetches_.front()) {
    throw InputError("more came than was asked for");
  }
  open_fetches_.front() -= chunk.bytes.size();
  if (open_fetches_.front() == 0) open_fetches_.pop_front();
  append(arrived_, chunk.bytes);
  received_bytes_ += chunk.bytes.size();
  if (arrived_.size() == blobs_[missing_.front()].size) finish_blob();
}

void ContentLoader::receive(const NewModel& model) {
  if (models_.size() == kMaxModels) throw InputError("it has too many vehicles");
  append(new_model_, model.blob);
  if (new_model_.size() > kMaxVehicleBlobSize) throw InputError("a vehicle is too large");
  if (model.continues) return;
  const Bytes blob = std::exchange(new_model_, {});
  const ContentHash hash = content_hash(blob);
  const auto cached = cache_->model(hash);
  models_.push_back(cached ? cached : cache_->add(hash, unpack_vehicle(blob)));
}

double ContentLoader::progress() const {
  return complete() ? 1 : static_cast<double>(received_bytes_) / static_cast<double>(total_bytes_);
}

bool ContentLoader::take_from_cache(std::size_t blob) {
  const ContentHash& hash = blobs_[blob].hash;
  if (blob > 0) return (models_[blob - 1] = cache_->model(hash)) != nullptr;
  level_ = cache_->level(hash);
  if (level_ != nullptr) return true;
  if (const auto stored = cache_->load_level_blob(hash)) take_level(hash, *stored);
  return level_ != nullptr;
}

void ContentLoader::take_level(const ContentHash& hash, ByteView blob) {
  level_ = cache_->add(hash, std::make_shared<const Level>(unpack_level(blob)));
}

void ContentLoader::finish_blob() {
  const std::size_t blob = missing_.front();
  const Bytes bytes = std::exchange(arrived_, {});
  missing_.pop_front();
  --asking_;
  const ContentHash& hash = blobs_[blob].hash;
  if (content_hash(bytes) != hash) throw InputError("it does not match its hash");
  // Another replica with the same cache may have finished first.
  if (take_from_cache(blob)) return;
  if (blob == 0) {
    take_level(hash, bytes);
    cache_->store_level_blob(bytes);
  } else {
    models_[blob - 1] = cache_->add(hash, unpack_vehicle(bytes));
  }
}

}  // namespace switchback
