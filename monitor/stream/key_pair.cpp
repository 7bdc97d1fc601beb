#include "stream/key_pair.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zmq.h>

#include <array>
#include <system_error>

#include "core/error.h"
#include "wire/keys.h"

namespace termos {
namespace {

void writeKey(const std::string& path, wire::KeyKind kind, const char* key) {
  const std::string line = fmt::format("{} {}\n", wire::keyLabel(kind), key);
  const int file =
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kind == wire::KeyKind::Secret ? 0600 : 0644);
  errno = file < 0 ? errno : ENOSPC;  // A short write sets no errno, and means that the disk is full.
  const bool written = file >= 0 && write(file, line.data(), line.size()) == std::ssize(line);
  if (file >= 0 && close(file) == 0 && written) return;
  const std::string cause = std::generic_category().message(errno);
  if (file >= 0) unlink(path.c_str());
  throw Error(fmt::format("{}: cannot write the key: {}", path, cause));
}

}  // namespace

void writeKeyPair(const std::string& secretPath, const std::string& publicPath) {
  std::array<char, 41> publicKey{};
  std::array<char, 41> secretKey{};
  if (zmq_curve_keypair(publicKey.data(), secretKey.data()) != 0) throw Error("this ZeroMQ has no CURVE");
  writeKey(secretPath, wire::KeyKind::Secret, secretKey.data());
  try {
    writeKey(publicPath, wire::KeyKind::Public, publicKey.data());
  } catch (const Error&) {
    unlink(secretPath.c_str());
    throw;
  }
}

}  // namespace termos
