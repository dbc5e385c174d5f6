#pragma once

#include <string>
#include <string_view>
#include <vector>

// What the names of submitted files and folders say. Paths here are separated by "/".
namespace gridstride::submissions {

// With `to` in the place of every `from`.
std::string replaced(std::string text, std::string_view from, std::string_view to);

std::string_view baseName(std::string_view path);

bool isDigits(std::string_view text);

// printable(), with line ends and tabs escaped too.
std::string oneLine(std::string_view bytes);

bool isSourceName(std::string_view name);

// Takes off one "-2", "-<uuid>" or "(2)"; unchanged if there is none.
std::string_view withoutCopyMark(std::string_view stem);

// The name without .zip, .tar, .tar.gz or .tgz; unchanged if it ends in none of them.
std::string_view archiveStem(std::string_view name);

inline bool isArchiveName(std::string_view name) { return archiveStem(name) != name; }

// Left by an archiver, an editor, a build or version control: __MACOSX, .git, ._lesson1.cu.
bool isClutter(std::string_view name);

// Beside exercises/, a folder of this name belongs to the course and holds none of the work.
bool isCourseFolder(std::string_view name);

}  // namespace gridstride::submissions
