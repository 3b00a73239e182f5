#include "server/modes/mode_records.h"

#include <fmt/core.h>

#include "common/content/text/value_json.h"
#include "common/core/error.h"
#include "proto/values/value_coding.h"

namespace switchback {
namespace {

std::size_t record_size(const std::string& key, const std::string& text) {
  constexpr std::size_t kOverhead = 128;
  return text.empty() ? 0 : key.size() + text.size() + kOverhead;
}

}  // namespace

ModeRecords::ModeRecords(RecordTexts stored) : texts_(std::move(stored)) {
  for (const auto& [name, text] : texts_) size_ += record_size(name.second, text);
}

Value ModeRecords::get(const std::string& mode, const std::string& key) const {
  const auto found = texts_.find({mode, key});
  return found != texts_.end() ? parse_json(found->second, kMaxValueDepth) : Value();
}

void ModeRecords::set(const std::string& mode, const std::string& key, const Value& value) {
  const std::string text = value.is_null() ? "" : json_text(value);
  const auto found = texts_.find({mode, key});
  const std::string old = found != texts_.end() ? found->second : "";
  if (text == old) return;
  const std::size_t total = size_ - record_size(key, old) + record_size(key, text);
  if (record_size(key, text) > kMaxRecordSize || (total > kMaxRecordsSize && total > size_)) {
    throw InputError(fmt::format("a record has at most {} KiB, and all together {} MiB",
                                 kMaxRecordSize >> 10, kMaxRecordsSize >> 20));
  }
  size_ = total;
  texts_[{mode, key}] = changes_[{mode, key}] = text;
  if (text.empty()) texts_.erase({mode, key});
}

}  // namespace switchback
