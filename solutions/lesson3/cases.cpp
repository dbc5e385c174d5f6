#include <gridstride/cases.h>

#include <string>

#include "adders.h"

using namespace gridstride::cases;

namespace {

struct Verdict {
  bool accepted = false;
  Observed seen;
};

// Why a check came to the wrong verdict, and what to think about.
struct Reason {
  std::string detail, advice;
};

Verdict verify(Adder adder) {
  requireFunction<bool, void (*)(const float*, const float*, float*, int)>("verifyVecAdd");
  advise(Code::Crash,
         "verifyVecAdd must return its answer, so do not use exit or assert on a wrong element. "
         "Also make sure that each array given to add has n floats.");
  const auto seen = inOut("seen", std::vector<Observed>(1));
  const bool accepted = call<bool>("verifyWith", static_cast<int>(adder), seen).value;
  return {accepted, seen[0]};
}

// Ends the case's judging if add was never tried, since then there is nothing else to say.
bool triedAdd(const Observed& seen) {
  if (seen.largestN > 0) return true;
  fail({.code = Code::WrongResult,
        .message = seen.calls == 0 ? "verifyVecAdd gives its answer without calling add"
                                   : "verifyVecAdd never gives add any elements",
        .advice = "Make two input arrays and an output array, call add, and look at the output."});
  return false;
}

std::string wrongElement(const Observed& seen) {
  return "For n = " + std::to_string(seen.n) + ", c[" + std::to_string(seen.index) + "] was " +
         testing::PrintToString(seen.got) + " and should have been " +
         testing::PrintToString(seen.want) + ", but your check returned true.";
}

// `hidden` explains how the student's inputs kept the bug from showing at all.
void expectRejected(Adder adder, const std::string& bug, Reason (*hidden)(const Observed&),
                    const std::string& overlooked =
                        "Do you compare every element, for every size, and remember a failure? Is "
                        "the tolerance small, and does it work in both directions?") {
  const auto [accepted, seen] = verify(adder);
  if (!triedAdd(seen) || !accepted) return;
  const Reason reason = seen.n > 0 ? Reason{wrongElement(seen), overlooked} : hidden(seen);
  fail({.code = Code::WrongResult,
        .message = "a broken add got through: it " + bug,
        .details = {reason.detail},
        .advice = reason.advice});
}

Reason hiddenElement(const Observed& /*seen*/) {
  return {"The right sum for that element is not an ordinary number, so no check can judge it.",
          "Do you give every input a value, and is each value finite?"};
}

Reason hiddenIndex(const Observed& seen) {
  if (seen.largestN == 1) {
    return {"With n = 1 there is no other element to read.", "Which sizes would show the bug?"};
  }
  if (!seen.aVaried || !seen.bVaried) {
    const std::string which = seen.aVaried ? "b" : seen.bVaried ? "a" : "a, and of b,";
    return {"All the elements of " + which + " are equal, so a wrong index reads the right value.",
            "What must the inputs be like, so that the wrong element gives a different sum?"};
  }
  if (seen.largestN <= kBlock) {
    return {"Your largest n is " + std::to_string(seen.largestN) + ", which is only one block.",
            "Which sizes reach a second block?"};
  }
  return {
      "Your inputs have a pattern: the wrong elements add up to the same sums as the right ones.",
      "Which inputs have no pattern?"};
}

Reason hiddenTail(const Observed& seen) {
  if (seen.largestWithTail == 0) {
    return {"Every n that you try is a multiple of 256, so there is never a tail.",
            "Which sizes leave the last block partly empty?"};
  }
  return {"For n = " + std::to_string(seen.largestWithTail) +
              " the tail was not written, but c held the right sums there before the call.",
          "What should c hold before each call, so that a missing element shows?"};
}

}  // namespace

TEST(VerifyVecAdd, AcceptsARightAdd) {
  const auto [accepted, seen] = verify(Adder::Right);
  if (!triedAdd(seen) || accepted) return;
  fail({.code = Code::WrongResult,
        .message = "verifyVecAdd returns false for a right add",
        .details = {"This add set every c[i] to exactly a[i] + b[i], computed in float."},
        .advice = seen.sumWasNotFinite
                      ? "Some of your sums are NaN or infinite. Does every input have an ordinary "
                        "value? A NaN is not equal even to itself."
                      : "Is your reference computed in float too? Do you compare after the call, "
                        "and return true when all the elements agree?"});
}

TEST(VerifyVecAdd, FindsOneWrongElementAtTheEnd) {
  expectRejected(Adder::LastTooHigh, "makes the last element far too large", hiddenElement);
}

TEST(VerifyVecAdd, FindsOneWrongElementAtTheStart) {
  expectRejected(Adder::FirstTooLow, "makes the first element far too small", hiddenElement);
}

TEST(VerifyVecAdd, FindsAnIndexThatIgnoresTheBlock) {
  expectRejected(Adder::IgnoresBlock, "reads the first 256 inputs again for every block",
                 hiddenIndex);
}

TEST(VerifyVecAdd, FindsAWrongIndexIntoA) {
  expectRejected(Adder::ReadsNextA, "reads a[i + 1] instead of a[i]", hiddenIndex);
}

TEST(VerifyVecAdd, FindsAWrongIndexIntoB) {
  expectRejected(Adder::ReadsFirstB, "reads b[0] instead of b[i]", hiddenIndex);
}

TEST(VerifyVecAdd, FindsADroppedTail) {
  expectRejected(Adder::DropsTail, "does not write the tail when n is not a multiple of 256",
                 hiddenTail);
}

TEST(VerifyVecAdd, FindsOneNaN) {
  expectRejected(
      Adder::OneNaN, "writes one NaN", hiddenElement,
      "With a NaN, <, >, <=, >= and == are all false, and fmax ignores it. What does your "
      "comparison do then? And does it see every element?");
}
