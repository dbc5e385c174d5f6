#include "base/message.h"

#include "base/catalogue.h"

namespace gridstride {

Message::Message() = default;

Message::Message(std::string id, std::vector<MessageArgument> arguments)
    : id_(std::move(id)), arguments_(std::move(arguments)) {}

Message::Message(const Message& other) = default;
Message::Message(Message&& other) noexcept = default;
Message& Message::operator=(const Message& other) = default;
Message& Message::operator=(Message&& other) noexcept = default;
Message::~Message() = default;

Message Message::plain(std::string text) {
  Message message;
  message.plain_ = std::move(text);
  return message;
}

std::string Message::text() const { return id_.empty() ? plain_ : catalogue().render(*this); }

std::string Message::shape() const {
  std::string shape = plain_;
  std::erase_if(shape, [](char c) { return (c >= '0' && c <= '9') || (c >= ',' && c <= '.'); });
  shape += id_;
  for (const MessageArgument& argument : arguments_) shape += '{' + argument.value.shape() + '}';
  return shape;
}

bool Message::operator==(const Message& other) const = default;

MessageArgument::MessageArgument(std::string_view name, Message phrase)
    : name(name), value(std::move(phrase)) {}

MessageArgument::MessageArgument(std::string_view name, std::string_view text)
    : MessageArgument(name, Message::plain(std::string(text))) {}

MessageArgument::MessageArgument(const MessageArgument& other) = default;
MessageArgument::MessageArgument(MessageArgument&& other) noexcept = default;
MessageArgument& MessageArgument::operator=(const MessageArgument& other) = default;
MessageArgument& MessageArgument::operator=(MessageArgument&& other) noexcept = default;
MessageArgument::~MessageArgument() = default;

Message msg(MessageId id, std::vector<MessageArgument> arguments) {
  return {std::string(id.name), std::move(arguments)};
}

Message listOf(std::span<const Message> items) {
  if (items.size() < 2) return items.empty() ? Message() : items.front();
  Message others = items.front();
  for (const Message& item : items.subspan(1, items.size() - 2)) {
    others = msg("list.more", {{"others", others}, {"next", item}});
  }
  return msg("list.last", {{"others", others}, {"last", items.back()}});
}

}  // namespace gridstride
