#include "base/causes.h"

#include <algorithm>
#include <iterator>

namespace gridstride {
namespace {

// A kind of finding.
using FindingKind = bool (*)(const Finding&);

template <Code... kCodes>
bool is(const Finding& finding) {
  return ((finding.code == kCodes) || ...);
}
bool anything(const Finding& /*finding*/) { return true; }
bool fault(const Finding& f) { return !is<Code::WrongResult, Code::Requirement, Code::Leak>(f); }
bool wrong(const Finding& f) { return !is<Code::Requirement, Code::Leak>(f); }
bool wrongWithEnd(const Finding& f) { return wrong(f) && f.code != Code::Timeout; }
bool wrongOnALine(const Finding& f) { return wrongWithEnd(f) && f.where; }
bool wrongResultWithNoLine(const Finding& f) { return f.code == Code::WrongResult && !f.where; }
bool wrongOnOtherInputs(const Finding& f) {
  return f.code == Code::WrongResult && !f.details.empty() &&
         f.details.back().is("grading.other-inputs");
}
bool byCompiler(const Finding& f) { return f.facts.byCompiler; }
bool seen(const Finding& f) { return !f.facts.byCompiler; }
bool seenFault(const Finding& f) { return seen(f) && fault(f); }
bool mistakeOfItsOwn(const Finding& f) {
  return seen(f) && (wrong(f) || (f.code != Code::Leak && !f.facts.secondary));
}
bool secondaryInCase(const Finding& f) { return f.facts.secondary && f.code != Code::Leak; }
bool overrun(const Finding& f) { return f.code == Code::OutOfBounds && f.facts.allocation != 0; }
bool raceWithinWarp(const Finding& f) { return f.facts.withinWarp; }
bool hang(const Finding& f) { return f.message.is("mbarrier.hang"); }
bool barrierNotSetUp(const Finding& f) {
  return f.message.is("mbarrier.unset") || f.message.is("mbarrier.unseen-init") ||
         f.message.is("mbarrier.count");
}
bool oddBulkSize(const Finding& f) { return f.message.is("async.bulk-size"); }
bool unfenced(const Finding& f) { return f.message.is("async.no-proxy-fence"); }
bool orderedByNothing(const Finding& f) { return f.code == Code::DataRace && !unfenced(f); }
bool staleTexel(const Finding& f) {
  return f.code == Code::DataRace && f.message.is("texture.stale");
}
bool plainRace(const Finding& f) { return f.code == Code::DataRace && !staleTexel(f); }
bool fatal(const Finding& f) { return f.facts.fatal; }
bool secondary(const Finding& f) { return f.facts.secondary; }
bool notALeak(const Finding& f) { return f.code != Code::Leak; }
bool notACaution(const Finding& f) { return f.code != Code::Caution; }
bool nullCopy(const Finding& f) { return f.message.is("copy.null-pointer"); }
bool ignoredStatus(const Finding& f) { return f.message.is("library.ignored"); }
bool strayOnHost(const Finding& f) {
  return f.message.is("fault.outside") || f.message.is("fault.after-free") ||
         f.message.is("fault.bad-index");
}
bool losesGraph(const Finding& f) {
  return !f.details.empty() &&
         (f.details[0].is("capture.lost") || f.details[0].is("graph.not-instantiated"));
}
bool privatePointer(const Finding& f) {
  return f.message.is("child.private.given") || f.message.is("child.private.loaded");
}
bool survived(const Finding& f) { return seen(f) && !fatal(f); }

// How a cause and its effect must be related. They are elements of one list.
using Link = bool (*)(const Finding& cause, const Finding& effect);

bool always(const Finding& /*cause*/, const Finding& /*effect*/) { return true; }
bool earlier(const Finding& cause, const Finding& effect) { return &cause < &effect; }
// A finding that names no function, such as the compiler's, may be about any.
bool sameFunction(const Finding& cause, const Finding& effect) {
  const std::string &one = cause.facts.function, &other = effect.facts.function;
  return one.empty() || other.empty() || one == other;
}
bool earlierInFunction(const Finding& cause, const Finding& effect) {
  return earlier(cause, effect) && sameFunction(cause, effect);
}
// A case's own EXPECT has one message whatever it expects. GoogleTest's first two lines say what.
std::string expectationOf(const Finding& finding) {
  std::string shape;
  if (!finding.message.is("result.unexpected")) return shape;
  for (std::size_t i = 0; i < std::min<std::size_t>(2, finding.details.size()); ++i) {
    shape += finding.details[i].shape();
  }
  return shape;
}

bool sameMistake(const Finding& cause, const Finding& effect) {
  if (!earlier(cause, effect) || cause.code != effect.code) return false;
  if (cause.code == Code::Caution && cause.message.shape() != effect.message.shape()) return false;
  if (cause.where || effect.where) return cause.where == effect.where;
  return sameFunction(cause, effect) && cause.message.shape() == effect.message.shape() &&
         expectationOf(cause) == expectationOf(effect);
}
bool sameThreadsMistake(const Finding& cause, const Finding& effect) {
  return earlierInFunction(cause, effect) && cause.code == effect.code && effect.thread &&
         cause.thread == effect.thread;
}
bool sameBuffer(const Finding& cause, const Finding& effect) {
  return earlierInFunction(cause, effect) && !cause.facts.buffer.empty() &&
         cause.facts.buffer == effect.facts.buffer;
}
bool sameCode(const Finding& cause, const Finding& effect) { return cause.code == effect.code; }
bool couldFollow(const Finding& failure, const Finding& evidence) {
  return failure.code == Code::WrongResult || (evidence.code == Code::UninitializedRead &&
                                               is<Code::OutOfBounds, Code::Timeout>(failure));
}
bool sameLine(const Finding& cause, const Finding& effect) {
  return cause.where && cause.where == effect.where;
}

bool sameMemory(const Finding& cause, const Finding& effect) {
  return cause.facts.allocation == effect.facts.allocation;
}
bool sameSite(const Finding& cause, const Finding& effect) {
  return std::ranges::find_first_of(cause.facts.sites, effect.facts.sites) !=
         cause.facts.sites.end();
}
bool sameSiteOrMemory(const Finding& cause, const Finding& effect) {
  return sameSite(cause, effect) || sameMemory(cause, effect);
}
bool sameAccess(const Finding& cause, const Finding& effect) {
  const auto& words = cause.facts.words;
  return (sameSite(cause, effect) && sameMemory(cause, effect)) ||
         std::ranges::find_first_of(words, effect.facts.words) != words.end();
}
bool widerOrEarlierRace(const Finding& cause, const Finding& effect) {
  return cause.facts.withinWarp ? earlier(cause, effect) && sameMemory(cause, effect)
                                : cause.facts.sites == effect.facts.sites;
}
bool spoilsItsLine(const Finding& cause, const Finding& effect) {
  return std::ranges::any_of(cause.facts.spoiled, [&](const SourceLine& line) {
    return line == effect.where ||
           (effect.code == Code::DataRace &&
            std::ranges::count(effect.related, line, &RelatedLine::where) != 0);
  });
}
bool readsTooSoon(const Finding& cause, const Finding& effect) {
  return seen(effect) && std::ranges::count(cause.facts.spoiled, effect.where) != 0;
}
bool leavesUnused(const Finding& /*cause*/, const Finding& effect) {
  return effect.message.is("warning.unused");
}
bool failsLater(const Finding& cause, const Finding& effect) {
  return earlier(cause, effect) && effect.message.is("call.fails");
}
bool sameEvidence(const Finding& cause, const Finding& effect) {
  return byCompiler(effect) && sameLine(cause, effect);
}
bool hundredEarlier(const Finding& cause, const Finding& effect) { return &effect - &cause >= 100; }

enum class Then {
  Hide,
  Merge,  // and the cause counts as seen in the effect's cases
  Keep,   // the other way round: the effect is hidden unless it has such a cause
};

struct Rule {
  std::vector<Scope> scopes;
  FindingKind cause, effect;
  Link link;
  Then then = Then::Hide;
};

using enum Scope;
using enum Code;

// What explains what. The rules apply in turn, each to what those before it have left.
const Rule kRules[] = {
    // After a divergent barrier, the threads are out of step in ways that are not news.
    {{Launch}, is<DivergentBarrier>, is<DivergentBarrier, DataRace, UninitializedRead>, earlier},
    {{Launch}, is<DivergentBarrier>, is<Caution>, earlier},
    // No barrier mends a texture that reads what its launch writes.
    {{Launch}, staleTexel, plainRace, sameMemory},
    // The read came before the write only because they race.
    {{Launch}, is<DataRace>, is<UninitializedRead>, sameAccess},
    // Lanes of one warp suggest __syncwarp, where it may be a barrier that is missing.
    {{Launch}, is<DataRace>, raceWithinWarp, widerOrEarlierRace},
    {{Launch}, is<DivergentBarrier>, is<DataRace, UninitializedRead>, spoilsItsLine},
    // An index that overruns an array has first run from row to row inside it.
    {{Launch}, overrun, is<DataRace>, sameSiteOrMemory},
    // Arrivals at a barrier that has not been set up are lost, and order nothing.
    {{Launch}, barrierNotSetUp, hang, always},
    {{Launch}, barrierNotSetUp, is<DataRace, UninitializedRead, Crash>, earlier},
    // The bytes that a copy drops never arrive.
    {{Launch}, oddBulkSize, hang, always},
    // A proxy fence is of no use without a barrier.
    {{Launch}, orderedByNothing, unfenced, sameMemory},
    // A child finds nothing of its parent's at a local or shared address.
    {{Launch},
     privatePointer,
     is<OutOfBounds, UseAfterFree, UninitializedRead, HostPointerOnDevice, DataRace>,
     earlier},
    // Launches that may pass the limit on those that are pending have done so.
    {{Launch}, is<InvalidLaunch>, is<Caution>, sameLine},

    // An undefined element of a result, or a missed bar. One bar does not explain another.
    {{Case}, mistakeOfItsOwn, secondaryInCase, earlierInFunction},

    // A program shows all the compiler's evidence. A case shows one piece, and only where it would
    // account for a failure that nothing seen accounts for.
    {{Case}, seenFault, is<WrongResult>, sameFunction},
    {{Case}, seen, byCompiler, sameCode},
    {{Case}, seen, byCompiler, couldFollow, Then::Keep},
    {{Case}, byCompiler, byCompiler, earlier},

    // A kernel that runs too early finds nothing written, but that is not its mistake.
    {{Program}, is<MissingSync>, is<UninitializedRead>, readsTooSoon},
    // After a kernel's fault, every free fails.
    {{Program}, fatal, is<Leak>, always},
    {{Program}, notALeak, secondary, earlier},
    // Host code that has written outside its arrays has damaged whatever lay there.
    {{Program}, strayOnHost, is<Crash, BadFree, Timeout>, earlier},
    {{Program}, nullCopy, nullCopy, earlier},
    // With no graph, each call that is given it fails.
    {{Program}, losesGraph, is<Caution>, failsLater},

    {{Launch, Program, Case, Lesson}, anything, anything, sameMistake, Then::Merge},
    {{Launch, Program, Lesson},
     is<DivergentBarrier, UninitializedRead, MissingSync>,
     is<Caution>,
     sameLine},

    {{Program, Lesson}, ignoredStatus, is<Caution>, sameLine},

    // Unfinished work leaves names unused, and so does a line that the compiler could not read.
    {{Lesson}, notACaution, is<Caution>, leavesUnused},
    {{Program}, is<CompileError>, is<Caution>, leavesUnused},
    {{Program}, is<CompileError>, is<Caution>, sameLine},
    // A lesson has the compiler's evidence as cautions too, for where it fails no case.
    {{Lesson}, notACaution, is<Caution>, sameEvidence},

    // Nobody reads more, but what ended the program is always shown.
    {{Program}, anything, survived, hundredEarlier},

    {{Case}, anything, anything, sameThreadsMistake},
    {{Case}, is<WrongResult>, is<WrongResult>, earlierInFunction},
    // The counts of a wrong answer say nothing.
    {{Case}, wrong, is<Requirement>, sameFunction},
    {{Case}, fault, is<WrongResult>, sameFunction},

    // An endless loop is stopped on whichever of its lines it has reached. After it, other
    // functions get less time too.
    {{Lesson}, is<Timeout>, is<Timeout>, earlier, Then::Merge},
    // Results that were copied from the feedback have a line for each case.
    {{Lesson}, wrongOnOtherInputs, wrongOnOtherInputs, earlierInFunction, Then::Merge},
    // With no line, as on a GPU, one mistake shows as another pattern at each size.
    {{Lesson}, wrongResultWithNoLine, wrongResultWithNoLine, sameBuffer, Then::Merge},
    // Where one case names the guilty line, a case that only saw nothing written adds nothing.
    {{Lesson}, wrongOnALine, wrongResultWithNoLine, sameFunction},
    // The last cases are the largest, so work that is wasted in a small one runs out of time there.
    {{Lesson}, is<Requirement>, is<Timeout>, earlierInFunction},
    {{Lesson}, wrongWithEnd, is<Requirement>, sameFunction},
};

// Findings of one rank stay in the order that they happened.
int rankOf(const Finding& finding, Scope scope) {
  if (finding.code == Caution) return 4;
  if (finding.code == Leak) return 3;
  if (scope != Lesson) return 0;
  return is<Timeout, Requirement>(finding) ? 2 : finding.code == WrongResult;
}

void apply(const Rule& rule, std::vector<Finding>& findings) {
  std::vector<bool> explained(findings.size());
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const Finding& effect = findings[i];
    if (!rule.effect(effect)) continue;
    const auto cause = std::ranges::find_if(findings, [&](const Finding& other) {
      // Only its own repetition explains a caution, but for the rows that name cautions.
      const bool applies = effect.code == Caution
                               ? rule.effect == is<Caution> || rule.link == sameMistake
                               : other.code != Caution;
      return applies && &other != &effect && rule.cause(other) && rule.link(other, effect);
    });
    explained[i] = (cause != findings.end()) != (rule.then == Then::Keep);
    if (!explained[i] || rule.then != Then::Merge) continue;
    for (const std::string& name : effect.seenIn) {
      if (std::ranges::count(cause->seenIn, name) == 0) cause->seenIn.push_back(name);
    }
  }
  std::vector<Finding> left;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    if (!explained[i]) left.push_back(std::move(findings[i]));
  }
  findings = std::move(left);
}

// A mistake that is made on several lines is named on each, and explained on the first.
void explainOnce(std::vector<Finding>& findings) {
  for (std::size_t i = findings.size(); i-- > 1;) {
    const Finding& before = findings[i - 1];
    Finding& finding = findings[i];
    if (finding.where && finding.code == before.code && finding.details == before.details &&
        finding.advice == before.advice) {
      finding.details.clear();
      finding.advice = {};
    }
  }
}

}  // namespace

std::vector<Finding> firstCauses(std::vector<Finding> findings, Scope scope) {
  for (const Rule& rule : kRules) {
    if (std::ranges::count(rule.scopes, scope) != 0) apply(rule, findings);
  }
  std::ranges::stable_sort(findings, {}, [&](const Finding& f) { return rankOf(f, scope); });
  if (scope == Lesson) explainOnce(findings);
  return findings;
}

std::vector<Finding> takeCautions(std::vector<Finding>& findings) {
  std::vector<Finding> cautions;
  std::ranges::copy_if(findings, std::back_inserter(cautions), is<Caution>);
  std::erase_if(findings, is<Caution>);
  return cautions;
}

std::vector<Finding> cautionsBeside(std::vector<Finding> errors,
                                    const std::vector<Finding>& cautions) {
  errors.insert(errors.end(), cautions.begin(), cautions.end());
  errors = firstCauses(std::move(errors), Program);
  return takeCautions(errors);
}

}  // namespace gridstride
