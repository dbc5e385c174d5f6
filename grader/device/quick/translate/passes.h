#pragma once

#include "device/engine/program.h"
#include "device/quick/translate/graph.h"

// The steps of a translation, in the order that translate() takes them. None changes a value, or
// drops or moves an access to memory that other threads can see.
namespace gridstride::device::quick {

// Thrown by the first two for a kernel that would take longer to translate than most take to run.
struct TooLarge {};

// The kernel's steps, with each call replaced by its function's.
Graph listingOf(const Kernel& kernel);

// The listing with no moves, and one maker for each value.
Graph toSingleAssignment(const Graph& listing);

// Works out constants, and drops phis that choose nothing and what a block computes twice.
void simplify(Graph& graph);

// Moves what is the same for a whole launch to the first block.
void hoistOutOfWarps(Graph& graph);

// Takes the arithmetic that makes an address into its access.
void formAddresses(Graph& graph);

void removeUnused(Graph& graph);

// Turns into variables of the listing those locals that `graph` only reaches at known words. False
// if there are none.
bool promoteLocals(const Graph& graph, Graph& listing);

// Requires, before each use of a value that nothing may have set, that something has.
void guardUndefined(Graph& graph);

// Puts the two planes of each 64-bit input side by side.
void pairInputs(Graph& graph);

void hoistOutOfLoops(Graph& graph);

// Finds the loads whose bytes their own block goes on to store, as in `x[i] += 1`.
void markRewrittenLoads(Graph& graph);

}  // namespace gridstride::device::quick
