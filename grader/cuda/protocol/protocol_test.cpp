#include <gmock/gmock.h>

#include <random>
#include <set>

#include "cuda/scripted_worker_test.h"

namespace gridstride::cuda {
namespace {

using testing::ElementsAre;
using Script = std::vector<std::uint8_t>;

constexpr std::uint8_t kDevice = 1, kPinned = 3, kPointer = 64,
                       kMinusOne = ScriptedWorker::kNegative;
constexpr std::uint8_t result(int number) { return ScriptedWorker::kEarlierResult + number; }
constexpr std::uint8_t twoToThe(int power) { return ScriptedWorker::kPowerOfTwo + power; }

// `answers` are the words of the answers to the request's directives.
template <class T>
Script message(const Script& words, const Script& payload = {}, const Script& answers = {}) {
  const auto op = std::ranges::find(scriptedOps(), protocol::opOf<T>()) - scriptedOps().begin();
  Script script{static_cast<std::uint8_t>(op), static_cast<std::uint8_t>(words.size())};
  script.insert(script.end(), words.begin(), words.end());
  script.push_back(payload.size());
  script.insert(script.end(), payload.begin(), payload.end());
  script.insert(script.end(), answers.begin(), answers.end());
  return script;
}

Script operator+(Script first, const Script& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Script allocation() {
  return message<protocol::Allocate>({kDevice, twoToThe(7), kPointer}, {}, {0, 0, 0});
}

Script launch(const Script& arguments) {
  return message<protocol::FindKernel>({}, {'k'}) +
         message<protocol::Launch>({0, 1, 1, 1, 32, 1, 1, 0, 0, 0, 13}, arguments);
}

Script wholeProgram() {
  return allocation() +
         message<protocol::Allocate>({kPinned, twoToThe(7), kPointer}, {},
                                     {twoToThe(47), 0, 0, 0}) +
         message<protocol::StreamCreate>({1}) + message<protocol::EventCreate>({1}) +
         message<protocol::Copy>({result(1), 64, result(2), 64, 64, 2, 1, 1, result(3)}) +
         message<protocol::EventRecord>({result(4), result(3)}) +
         message<protocol::StreamWait>({0, result(4)}) + launch({result(2), result(1)}) +
         message<protocol::Free>({kDevice, result(1)}) +
         message<protocol::Free>({kPinned, result(2)});
}

TEST(Protocol, ServesAWellBehavedWorker) {
  const Played played = play(wholeProgram());
  EXPECT_EQ(played.statuses, std::vector(10, Status::Success));
  EXPECT_FALSE(played.violated);
  for (const Finding& finding : played.findings) ADD_FAILURE() << finding.message.text();
}

TEST(Protocol, RejectsWhatNoStandInWouldSay) {
  const Script hugePayload = Script{ScriptedWorker::kRaw, 8, 0, 0, 0, 0, 0, 0, 0, 64} +
                             Script{ScriptedWorker::kRaw, sizeof(protocol::Header) - 8} +
                             Script(sizeof(protocol::Header) - 8);
  for (const Script& script : {
           message<protocol::Nothing>({}),
           message<protocol::Done>({}),
           hugePayload,
           message<protocol::Allocate>({kPinned, 1, kPointer}, {}, {57}),  // at an odd address
           message<protocol::NameFile>({}, {0}),  // it would cut short a message that names it
           message<protocol::Allocate>({9, 1, kPointer}),
           message<protocol::Free>({0, 1}),
           message<protocol::FindKernel>({}, {'k'}) +
               message<protocol::SetSharedLimit>({0, twoToThe(20)}),
           message<protocol::Allocate>({kDevice, 1, kPointer}, {}, {9, 0, 1}),  // no kind of object
           message<protocol::Launch>({5}),
           launch({1}),
           message<protocol::Allocate>({kPinned, 1, kPointer}, {},
                                       {twoToThe(44)}),  // in the device's range
           message<protocol::Allocate>({kDevice, 1, kPointer}, {},
                                       {1, 9, 1}),  // not in the object described
           message<protocol::PlaceManaged>({0, 4}, {'c'}),
           message<protocol::Exit>({}) + message<protocol::Ready>({}),
           message<protocol::Ready>({}, {'x', '\n'}),
       }) {
    EXPECT_TRUE(play(script).violated) << testing::PrintToString(script);
  }
}

TEST(Protocol, AMessageIsReadOnlyAsItsOwnType) {
  const protocol::Header header = protocol::pack(protocol::StreamWait{{5}, {6}});
  EXPECT_EQ(protocol::unpack<protocol::StreamWait>(header).value_or(protocol::StreamWait{}).event,
            6);
  EXPECT_FALSE(protocol::unpack<protocol::EventRecord>(header));
  EXPECT_EQ(std::set(scriptedOps().begin(), scriptedOps().end()).size(), scriptedOps().size());
}

TEST(Protocol, SizesThatOverflowAreRefused) {
  const Played played =
      play(allocation() + message<protocol::Allocate>({kDevice, kMinusOne, kPointer}) +
           message<protocol::Allocate>({kPinned, kMinusOne, kPointer}) +
           message<protocol::Fill>({result(1), twoToThe(63), 0, 1, 3}) +
           message<protocol::Copy>({result(1), kMinusOne, result(1), kMinusOne, kMinusOne, 1, 3}));
  EXPECT_THAT(played.statuses,
              ElementsAre(Status::Success, Status::MemoryAllocation, Status::MemoryAllocation,
                          Status::InvalidValue, Status::InvalidValue));
}

TEST(Protocol, AFullDeviceHasNoRoomForAModule) {
  const Played played =
      play(message<protocol::Allocate>({kDevice, twoToThe(20), kPointer}, {}, {0, 0, 0}) +
           message<protocol::FindKernel>({}, {'k'}) + message<protocol::LastError>({}));
  EXPECT_THAT(played.statuses, ElementsAre(Status::Success, Status::MemoryAllocation));
}

TEST(Protocol, SurvivesDamagedConversations) {
  std::mt19937 random(1);
  int rejected = 0;
  for (int round = 0; round < 2000; ++round) {
    Script script = wholeProgram();
    for (int change = 0; change < 3; ++change) script[random() % script.size()] = random();
    rejected += play(script).violated ? 1 : 0;
  }
  EXPECT_THAT(rejected, testing::AllOf(testing::Gt(100), testing::Lt(1900)));
}

}  // namespace
}  // namespace gridstride::cuda
