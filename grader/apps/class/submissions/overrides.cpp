#include "apps/class/submissions/overrides.h"

#include <fmt/core.h>

#include "apps/class/submissions/names.h"
#include "apps/class/submissions/sheet.h"
#include "base/error.h"
#include "base/text.h"

namespace gridstride::submissions {
namespace {

struct Columns {
  WhoColumns who{.name = 0};
  std::size_t lesson = 1, score = 2, reason = 3, part = kNoColumn;
  std::size_t count = 4;
};

bool isOverrideHeader(const Row& row) {
  const WhoColumns who = WhoColumns::of(row);
  return (who.namesStudents() || who.team != kNoColumn) && row.find("lesson") && row.find("score");
}

Columns columnsOf(const Row& header) {
  const auto column = [&](const char* heading) { return header.find(heading).value_or(kNoColumn); };
  return {WhoColumns::of(header), column("lesson"), column("score"),
          column("reason"),       column("part"),   header.cells.size()};
}

Override readOverride(const Sheet& sheet, const Row& row, const Columns& columns) {
  Override entry{.who = columns.who.read(row),
                 .lesson = oneLine(row[columns.lesson]),
                 .part = oneLine(row[columns.part]),
                 .reason = printable(row[columns.reason]),
                 .where = sheet.where(row)};
  const std::optional<double> score = parseNumber(row[columns.score]);
  if (entry.who.text().empty() || entry.lesson.empty()) {
    throw Error(entry.where + ": an override needs a student and a lesson");
  }
  if (!score) {
    throw Error(fmt::format("{}: the score \"{}\" is not a number of points, such as 7 or 7.5",
                            entry.where, oneLine(row[columns.score])));
  }
  entry.score = Points::nearest(*score);

  for (std::size_t extra = columns.count; extra < row.cells.size(); ++extra) {
    if (row[extra].empty()) continue;
    // A reason that was typed with a comma is whole again; "7,5" for a score would be misread.
    if (columns.reason + 1 != columns.count || isDigits(row[columns.reason])) {
      throw Error(
          fmt::format("{}: there are more than {} cells. Put quotes around a cell with \"{}\" "
                      "in it.",
                      entry.where, columns.count, sheet.separator));
    }
    entry.reason += fmt::format("{} {}", sheet.separator, printable(row[extra]));
  }
  return entry;
}

}  // namespace

std::vector<Override> readOverrides(const fs::path& file) {
  std::optional<Sheet> sheet =
      readSheet(file, [](const Row& row, const Row&) { return isOverrideHeader(row); });
  const bool hasHeader = sheet.has_value();
  if (!hasHeader) {
    sheet = readSheet(file, [](const Row& row, const Row&) {
      return row.line == 1 && parseNumber(row[Columns{}.score]);
    });
  }
  if (!sheet) {
    throw Error(fmt::format("{} needs a row with the headings student, lesson, score and reason",
                            file.string()));
  }
  const Columns columns = hasHeader ? columnsOf(sheet->rows[0]) : Columns{};
  std::vector<Override> overrides;
  for (const Row& row : sheet->rows) {
    if (isOverrideHeader(row) || (!row[columns.part].empty() && row[columns.score].empty()))
      continue;
    overrides.push_back(readOverride(*sheet, row, columns));
  }
  return overrides;
}

}  // namespace gridstride::submissions
