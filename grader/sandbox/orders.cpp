#include "sandbox/orders.h"

#include <cstring>

#include "base/error.h"

namespace gridstride::sandbox {
namespace {

void put(std::string& bytes, const std::string& text) {
  if (text.find('\0') != std::string::npos) throw Error("an argument holds a null character");
  bytes.append(text).push_back('\0');
}

std::string take(std::string_view& bytes) {
  std::string text(bytes.substr(0, bytes.find('\0')));
  bytes = bytes.substr(text.size() + 1);
  return text;
}

}  // namespace

std::string encode(const Orders& orders) {
  std::string bytes(reinterpret_cast<const char*>(&orders.settings), sizeof orders.settings);
  for (const auto* text : {&orders.program, &orders.directory, &orders.scratch}) put(bytes, *text);
  for (const auto* list : {&orders.argv, &orders.environment, &orders.readable, &orders.usersOwn}) {
    put(bytes, std::to_string(list->size()));
    for (const std::string& text : *list) put(bytes, text);
  }
  return bytes;
}

Orders decodeOrders(std::string_view bytes) {
  Orders orders;
  std::string_view texts = bytes.substr(sizeof orders.settings);
  std::memcpy(&orders.settings, bytes.data(), sizeof orders.settings);
  for (auto* text : {&orders.program, &orders.directory, &orders.scratch}) *text = take(texts);
  for (auto* list : {&orders.argv, &orders.environment, &orders.readable, &orders.usersOwn}) {
    list->resize(std::stoul(take(texts)));
    for (std::string& text : *list) text = take(texts);
  }
  return orders;
}

}  // namespace gridstride::sandbox
