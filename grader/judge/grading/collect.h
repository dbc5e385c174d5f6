#pragma once

#include <span>

#include "judge/exchange/exchange.h"

// Moves what cases reported into a result.
namespace gridstride::grading {

// The cases that give the score: their findings, output, figures and notes too. Their tables and
// charts are kept if the answer is right, since they may show why a requirement is missed.
void collectCases(std::span<const exchange::CaseReport> cases, report::Result& result,
                  std::vector<Finding> compilersCautions = {});

// The same cases on a GPU, after a pass. A failure there is said plainly, and changes no score.
// Returns whether the GPU agreed.
bool collectSecondOpinion(std::span<const exchange::CaseReport> cases, report::Result& result);

// The suite OnPassing. Its tables and charts replace those of the same title, and a failure becomes
// a note.
void collectExhibits(std::span<const exchange::CaseReport> cases, report::Result& result);

// Each kernel's launches in one case: a timed one if there is one, and else where it does most.
void collectProfile(std::span<const exchange::CaseReport> cases, report::Result& result);

}  // namespace gridstride::grading
