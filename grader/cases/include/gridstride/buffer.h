#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <vector>

#include "finding/finding.h"

namespace gridstride::cases {

// Who wrote one element of a buffer, over all the launches that it was given to.
struct Writes {
  std::uint32_t count = 0;  // a struct that is written a field at a time counts once
  ThreadId thread;          // the last to write it
  SourceLine where;
};

struct BufferState;

// A named array that the student's code is given. Copies of a buffer are the same buffer.
class AnyBuffer {
 public:
  enum class Role : std::uint8_t { Input, Output, InOut };

  // `contents` is null for an output.
  AnyBuffer(std::string name, Role role, const std::type_info& element, std::size_t elementSize,
            std::size_t count, const void* contents);

  const std::string& name() const;
  std::size_t size() const;
  std::span<const std::byte> bytes() const;

  // Only the simulator knows, and only for launch() and profile(). On a GPU it skips the case.
  Writes writes(std::size_t index) const;

  const std::shared_ptr<BufferState>& state() const { return state_; }

 protected:
  void setColumns(std::size_t columns) const;
  void setOnDevice() const;

 private:
  std::shared_ptr<BufferState> state_;
};

std::ostream& operator<<(std::ostream& out, const AnyBuffer& buffer);

// It is passed as a T*, and T is const for an input.
template <class T>
class Buffer : public AnyBuffer {
 public:
  using Element = std::remove_const_t<T>;
  static_assert(std::is_trivially_copyable_v<Element>, "a buffer holds plain data");

  Buffer(std::string name, Role role, std::size_t count, const Element* contents)
      : AnyBuffer(std::move(name), role, typeid(Element), sizeof(Element), count, contents) {}

  Element operator[](std::size_t index) const {
    Element value;
    std::memcpy(&value, &bytes()[index * sizeof value], sizeof value);
    return value;
  }
  std::vector<Element> values() const {
    const auto* first = reinterpret_cast<const Element*>(bytes().data());
    return {first, first + size()};
  }

  // Feedback and pictures then speak of rows and columns.
  Buffer withColumns(std::size_t columns) const {
    setColumns(columns);
    return *this;
  }
  // A host function is given a device pointer to it. A kernel always is.
  Buffer onDevice() const {
    setOnDevice();
    return *this;
  }
};

// A `const T*`. Changing it fails the case.
template <class T>
Buffer<const T> input(std::string name, const std::vector<T>& values) {
  return {std::move(name), AnyBuffer::Role::Input, values.size(), values.data()};
}

// A `T*` whose elements start undefined. One that no matcher looks at serves as scratch memory.
template <class T>
Buffer<T> output(std::string name, std::size_t count) {
  return {std::move(name), AnyBuffer::Role::Output, count, nullptr};
}

// A `T*` whose elements start as `values`.
template <class T>
Buffer<T> inOut(std::string name, const std::vector<T>& values) {
  return {std::move(name), AnyBuffer::Role::InOut, values.size(), values.data()};
}

// One argument of a kernel or host function: a buffer, or a scalar or struct passed by value. Its
// C++ type is the parameter type that the student's function must have, so 1001 asks for an int
// and 2.0F for a float. A struct is matched by its name, whatever its namespace, and its size.
struct Argument {
  template <class T>
  Argument(const Buffer<T>& value)
      : name(value.name()),
        type(&typeid(T*)),
        buffer(value.state()),
        constant(std::is_const_v<T>) {}

  template <class T>
  requires std::is_trivially_copyable_v<T> &&(!std::is_pointer_v<T>)Argument(const T& value)
      : type(&typeid(T)), bytes(sizeof value) {
    std::memcpy(bytes.data(), &value, sizeof value);
    if constexpr (std::is_arithmetic_v<T>) number = static_cast<double>(value);
  }

  std::string name;
  const std::type_info* type;
  std::shared_ptr<BufferState> buffer;
  bool constant = false;  // the buffer must not change
  std::vector<std::byte> bytes;
  std::optional<double> number;
};

// A scalar with the name that feedback calls it by: "for n = 1000".
template <class T>
Argument named(const std::string& name, const T& value) {
  Argument argument(value);
  argument.name = name;
  return argument;
}

// The output buffer of an earlier launch, passed to a later one as a `const T*`.
template <class T>
Argument readOnly(const Buffer<T>& buffer) {
  Argument argument(buffer);
  argument.type = &typeid(const T*);
  argument.constant = true;
  return argument;
}

}  // namespace gridstride::cases
