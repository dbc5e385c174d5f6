#pragma once

#include <concepts>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gridstride {

// Names an entry of the catalogue in base/messages: "race.advice.barrier" stands in race.json. It
// is always a literal, so that a test can hold the code and the catalogue to each other.
struct MessageId {
  consteval MessageId(const char* literal) : name(literal) {}
  const char* name;
};

struct MessageArgument;

// Something to say, as an id and named arguments. It becomes words only in text(), which is for
// renderers: other code compares ids, and never reads or joins the words.
class Message {
 public:
  Message();
  Message(std::string id, std::vector<MessageArgument> arguments);

  // Inlined at every message, these would be much of what the optimised parts take to compile.
  Message(const Message& other);
  Message(Message&& other) noexcept;
  Message& operator=(const Message& other);
  Message& operator=(Message&& other) noexcept;
  ~Message();

  // Words that are not ours to translate: a name, a number, a compiler's or a lesson's own text.
  static Message plain(std::string text);

  const std::string& id() const { return id_; }  // empty if it is plain
  const std::vector<MessageArgument>& arguments() const { return arguments_; }
  bool is(MessageId id) const { return id_ == id.name; }
  bool empty() const { return id_.empty() && plain_.empty(); }

  // It may hold the student's bytes, so every renderer escapes it.
  std::string text() const;

  // Equal for two messages that differ only in their numbers.
  std::string shape() const;

  bool operator==(const Message& other) const;

 private:
  std::string id_, plain_;
  std::vector<MessageArgument> arguments_;
};

// Text, a whole number, a truth for `select`, or a phrase from the catalogue.
struct MessageArgument {
  MessageArgument(std::string_view name, Message phrase);
  MessageArgument(std::string_view name, std::string_view text);
  template <std::integral Number>
  MessageArgument(std::string_view name, Number number)
      : MessageArgument(name, std::same_as<Number, bool> ? (number ? "true" : "false")
                                                         : std::to_string(number)) {}

  MessageArgument(const MessageArgument& other);
  MessageArgument(MessageArgument&& other) noexcept;
  MessageArgument& operator=(const MessageArgument& other);
  MessageArgument& operator=(MessageArgument&& other) noexcept;
  ~MessageArgument();

  std::string name;
  Message value;

  bool operator==(const MessageArgument&) const = default;
};

// msg("address.outside", {{"element", "a[1001]"}, {"count", 1001}})
Message msg(MessageId id, std::vector<MessageArgument> arguments = {});

// "a", "a and b", "a, b and c".
Message listOf(std::span<const Message> items);

}  // namespace gridstride
