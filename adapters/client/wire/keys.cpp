#include "wire/keys.h"

#include <zmq.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <iomanip>
#include <stdexcept>
#include <system_error>

namespace termos::wire {
namespace {

constexpr std::size_t kKeyCharacters = 40;

bool isKey(const std::string& text) {
  std::array<std::uint8_t, 32> bytes{};
  return text.size() == kKeyCharacters && zmq_z85_decode(bytes.data(), text.c_str()) != nullptr;
}

}  // namespace

std::string readKey(const std::string& path, KeyKind kind) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::ifstream file(path);
  if (!file) throw std::runtime_error(path + ": cannot read the key: " + std::generic_category().message(errno));
  std::string label;
  std::string key;
  file >> std::setw(64) >> label >> std::setw(64) >> key;
  if (label.rfind(kByteOrderMark, 0) == 0) label.erase(0, kByteOrderMark.size());
  if (label == keyLabel(kind) && isKey(key)) return key;
  if (kind == KeyKind::Public && label == keyLabel(KeyKind::Secret)) {
    throw std::runtime_error(path + ": this is a secret key, where a public one (.pub) belongs");
  }
  if (kind == KeyKind::Secret && label == keyLabel(KeyKind::Public)) {
    throw std::runtime_error(path + ": this is a public key, where a secret one (.key) belongs");
  }
  throw std::runtime_error(path + ": not a key file as `termos keys` writes it (one line of ASCII text)");
}

std::string publicKeyOf(const std::string& secretKey) {
  std::array<char, kKeyCharacters + 1> key{};
  if (zmq_curve_public(key.data(), secretKey.c_str()) != 0) throw std::runtime_error("this ZeroMQ has no CURVE");
  return key.data();
}

}  // namespace termos::wire
