#pragma once

#include <array>
#include <deque>
#include <mutex>
#include <optional>
#include <string_view>

#include "cuda/protocol/calls.h"
#include "cuda/protocol/library.h"

// The stand-ins for NVIDIA's libraries. They keep the handles, refuse the arguments that NVIDIA's
// refuse, and describe the work; the grader checks it and carries it out. They are built without
// NVIDIA's headers, so an enum is an int here, and a pointer that is only passed on is a Word.
namespace gridstride::library {

#define GRIDSTRIDE_EXPORT extern "C" [[gnu::visibility("default")]]

// Gives a cudaError_t.
int sendHeader(std::string_view call, protocol::Header header, std::string_view payload = {});

template <class Request>
int send(std::string_view call, const Request& request) {
  return sendHeader(call, protocol::pack(request));
}

int compute(std::string_view call, const Job& job, Word stream);

// Tells the grader of a call that fails.
void refuse(std::string_view call, std::string_view status, const Refusal& refusal);

// Ends the run, as a limit of the grader.
[[noreturn]] void lacks(std::string_view what);

std::array<char, 16> parameterName(std::string_view name);

inline Refusal badValue(std::string_view parameter, Signed value) {
  return {.parameter = parameterName(parameter), .value = value};
}

// Of a cudaDataType. Number::None if the stand-in has no such type.
Number numberOf(int dataType);

// For a library's GetProperty, which takes a libraryPropertyType.
bool givePartOfVersion(const std::array<int, 3>& version, int part, int* result);

// The objects of one kind. No handle is given twice, so one that was destroyed is known as such.
template <class T>
class Handles {
 public:
  explicit Handles(Word first) : first_(first) {}

  Word make(const T& object) {
    const std::lock_guard held(mutex_);
    entries_.push_back({object});
    return first_ + entries_.size() - 1;
  }

  // If there is none, `why` says why, unless it already had a reason.
  T* find(Word handle, std::string_view parameter, std::optional<Refusal>& why) {
    const std::lock_guard held(mutex_);
    Entry* entry = handle - first_ < entries_.size() ? &entries_[handle - first_] : nullptr;
    if (entry != nullptr && !entry->destroyed) return &entry->object;
    if (why) return nullptr;
    why = {handle == 0 ? Reason::NullHandle : Reason::UnknownHandle, parameterName(parameter)};
    if (entry == nullptr) return nullptr;
    why->reason = Reason::DestroyedHandle;
    why->file = entry->file;
    why->line = entry->line;
    return nullptr;
  }

  // Of one that has been found.
  void destroy(Word handle) {
    protocol::Header here;
    gridstrideLocate(&here);
    const std::lock_guard held(mutex_);
    entries_[handle - first_] = {{}, true, here.file, here.line};
  }

 private:
  struct Entry {
    T object;
    bool destroyed = false;
    Word file = 0, line = 0;
  };

  Word first_;
  std::mutex mutex_;
  std::deque<Entry> entries_;
};

}  // namespace gridstride::library
