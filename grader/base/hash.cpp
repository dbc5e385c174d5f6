#include "base/hash.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <random>

#include "base/error.h"

namespace gridstride {

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::uint64_t seedFrom(std::string_view bytes) {
  return std::stoull(sha256(bytes).substr(0, 16), nullptr, 16);
}

Fingerprint fingerprint(std::span<const std::byte> bytes) {
  static const auto key = [] {
    std::array<unsigned char, 16> made{};
    std::random_device random;
    std::ranges::generate(made, std::ref(random));
    return made;
  }();
  constexpr std::array<unsigned char, 12> kNonce{};  // no fingerprint ever leaves the process
  constexpr std::size_t kLongestUpdate = 1 << 30;
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> cipher(EVP_CIPHER_CTX_new(),
                                                                               EVP_CIPHER_CTX_free);
  bool ok = cipher && EVP_EncryptInit_ex(cipher.get(), EVP_aes_128_gcm(), nullptr, key.data(),
                                         kNonce.data()) == 1;
  int length = 0;
  for (std::size_t at = 0; ok && at < bytes.size(); at += kLongestUpdate) {
    ok = EVP_EncryptUpdate(cipher.get(), nullptr, &length,
                           reinterpret_cast<const unsigned char*>(&bytes[at]),
                           static_cast<int>(std::min(bytes.size() - at, kLongestUpdate))) == 1;
  }
  Fingerprint tag{};
  if (!ok || EVP_EncryptFinal_ex(cipher.get(), tag.data(), &length) != 1 ||
      EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_GCM_GET_TAG, tag.size(), tag.data()) != 1) {
    throw Error("OpenSSL cannot compute AES-GCM");
  }
  return tag;
}

}  // namespace gridstride
