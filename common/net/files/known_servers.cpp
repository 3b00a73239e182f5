#include "common/net/files/known_servers.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/net/encryption/identity.h"
#include "common/platform/file_system.h"
#include "common/platform/input_file.h"
#include "common/platform/output_file.h"
#include "common/text/text_decoder.h"

namespace switchback {
namespace {

using ServerKeys = std::map<std::string, PublicKey>;

constexpr std::string_view kServersHeading = "switchback-known-servers 1";
constexpr std::size_t kMaxServersFileSize = std::size_t{16} << 20;

// In lowercase, with its port, and as one word.
std::string canonical(std::string_view server) {
  std::string name;
  for (const char letter : server) {
    const bool plain = letter > ' ' && letter <= '~' && letter != '#';
    const char lower = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter;
    name +=
        plain ? std::string(1, lower) : fmt::format("%{:02x}", static_cast<std::uint8_t>(letter));
  }
  return name.find(':') == std::string::npos ? fmt::format("{}:{}", name, kDefaultPort) : name;
}

ServerKeys read_keys(const std::string& path) {
  const std::string text =
      decode_text(read_file_if_exists(path, kMaxServersFileSize).value_or(""), path);
  // A key has 64 digits, so among any more lines than this, one is refused.
  const std::vector<TextLine> lines = content_lines(text, text.size() / 64 + 2);
  if (!lines.empty() && lines[0].text != kServersHeading) {
    throw InputError(fmt::format("{}:{}: expected \"{}\"", path, lines[0].number, kServersHeading));
  }
  ServerKeys keys;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const std::string_view line = lines[i].text;
    const std::size_t gap = line.find_first_of(" \t");
    const std::size_t digits = std::min(line.find_first_not_of(" \t", gap), line.size());
    const std::optional<PublicKey> key = parse_key(line.substr(digits));
    if (!key) {
      throw InputError(fmt::format("{}:{}: expected HOST:PORT and 64 hexadecimal digits", path,
                                   lines[i].number));
    }
    keys[canonical(line.substr(0, gap))] = *key;
  }
  return keys;
}

}  // namespace

std::optional<PublicKey> KnownServers::key_of(std::string_view server) const {
  const ServerKeys keys = read_keys(path_);
  const auto found = keys.find(canonical(server));
  return found == keys.end() ? std::nullopt : std::optional(found->second);
}

bool KnownServers::trusts(std::string_view server, const PublicKey& key) {
  if (const std::optional<PublicKey> known = key_of(server)) return *known == key;
  accept(server, key);
  return true;
}

void KnownServers::accept(std::string_view server, const PublicKey& key) {
  const FolderLock lock(path_);
  ServerKeys keys = read_keys(path_);
  keys[canonical(server)] = key;
  std::string text = fmt::format("{}\n", kServersHeading);
  for (const auto& [name, known] : keys) text += fmt::format("{} {}\n", name, to_hex(known));
  write_private_file(path_, text);
}

}  // namespace switchback
