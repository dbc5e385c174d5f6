#pragma once

#include <filesystem>
#include <string_view>

// Where the grader's own files are. The build tree and an installation have the same shape, and the
// running program is one folder below its root (bin/, libexec/ or tests/).
namespace gridstride {

std::string_view graderVersion();

// ROOT/bin/grader.
std::filesystem::path graderProgram();

// ROOT/libexec: the cases' program, and those that have the rest of the commands.
std::filesystem::path programDir();

// ROOT/lib/gridstride: the worker and the libraries that cases link.
std::filesystem::path libraryDir();

// ROOT/share/gridstride: headers, templates and the page.
std::filesystem::path shareDir();

// $GRIDSTRIDE_CACHE, or gridstride/ in the user's cache folder. Everything in it can be rebuilt.
std::filesystem::path cacheDir();

}  // namespace gridstride
