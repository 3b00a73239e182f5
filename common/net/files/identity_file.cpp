#include <fmt/core.h>

#include "common/core/error.h"
#include "common/core/text.h"
#include "common/net/encryption/identity.h"
#include "common/platform/file_system.h"
#include "common/platform/input_file.h"
#include "common/platform/output_file.h"
#include "common/text/text_decoder.h"

namespace switchback {
namespace {

constexpr std::string_view kKeyHeading = "switchback-secret-key 1";
// Any 32 bytes are a secret key, so only its public key can show that one is damaged.
constexpr std::string_view kPublicKeyLabel = "# public key ";
constexpr std::size_t kMaxKeyFileSize = 4096;

Identity parse_identity(const std::string& contents, const std::string& path) {
  const std::string text = decode_text(contents, path);
  const std::vector<TextLine> lines = content_lines(text);
  const auto damage = [&](std::string_view reason) {
    return InputError(
        fmt::format("{}: {}. Restore the file, or remove it to get a new identity", path, reason));
  };
  const std::optional<SecretKey> key =
      lines.size() == 2 && lines[0].text == kKeyHeading ? parse_key(lines[1].text) : std::nullopt;
  if (!key)
    throw damage(
        fmt::format("expected the line \"{}\" and then 64 hexadecimal digits", kKeyHeading));
  const Identity identity = identity_from(*key);
  if (text.find(kPublicKeyLabel) != std::string::npos &&
      text.find(to_hex(identity.public_key)) == std::string::npos) {
    throw damage("is damaged, since its secret key does not match its public key");
  }
  return identity;
}

}  // namespace

Identity load_or_create_identity(const std::string& path) {
  if (const auto text = read_file_if_exists(path, kMaxKeyFileSize))
    return parse_identity(*text, path);
  const FolderLock lock(path);
  // Another process may have made one while this waited for the lock.
  if (const auto text = read_file_if_exists(path, kMaxKeyFileSize))
    return parse_identity(*text, path);
  const Identity identity = generate_identity();
  write_private_file(path, fmt::format("{}\n{}\n{}{}\n", kKeyHeading, to_hex(identity.secret),
                                       kPublicKeyLabel, to_hex(identity.public_key)));
  return identity;
}

std::string load_password(const std::string& path) {
  const std::optional<std::string> contents = read_file_if_exists(path, kMaxKeyFileSize);
  if (!contents) throw InputError(fmt::format("{}: no such file", path));
  const std::string text = decode_text(*contents, path);
  std::string password = text.substr(0, text.find('\n'));
  if (password.empty()) throw InputError(fmt::format("{}: the first line holds no password", path));
  return password;
}

}  // namespace switchback
