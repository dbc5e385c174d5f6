#include "apps/class/submissions/deadlines.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "apps/class/submissions/names.h"
#include "base/error.h"
#include "base/text.h"

namespace gridstride::submissions {
namespace {

// In the order of Term.
constexpr std::array kHeadings = {"due",      "extra days", "grace minutes",  "per day",
                                  "max days", "slip days",  "slip days used", "submitted"};
constexpr std::array kOtherHeadings = {"lesson", "zone", "note", "reason"};

bool isDeadlineHeader(const Row& row, const Row& /*next*/) {
  return std::ranges::any_of(kHeadings,
                             [&](const char* name) { return row.find(name).has_value(); });
}

// A misspelt column would be a policy that silently does not apply.
void checkHeadings(const Sheet& sheet) {
  const Row& header = sheet.rows[0];
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    const auto isIt = [&](const char* name) { return header.find(name) == column; };
    const auto isFilled = [&](const Row& row) { return !row[column].empty(); };
    if (WhoColumns::isHeading(header, column) || std::ranges::any_of(kHeadings, isIt) ||
        std::ranges::any_of(kOtherHeadings, isIt) || std::ranges::none_of(sheet.rows, isFilled))
      continue;
    throw Error(fmt::format(
        "{}: the column \"{}\" is unknown, or is there twice. The columns are student, id, team, "
        "{}, {}.",
        sheet.where(header), oneLine(header[column]), fmt::join(kHeadings, ", "),
        fmt::join(kOtherHeadings, ", ")));
  }
}

// A bare number is refused: a spreadsheet may have saved 10% as 0.1.
Rate readRate(std::string_view typed) {
  std::string text = lowerCase(typed);
  std::erase(text, ' ');
  const std::size_t end = std::min(text.find_first_not_of("0123456789.,"), text.size());
  const std::optional<double> amount = parseNumber(text.substr(0, end));
  const std::string unit = text.substr(end);
  if (amount && (unit == "points" || unit == "point" || (unit.empty() && *amount == 0)))
    return {Points::nearest(*amount)};
  if (amount && *amount <= 100 && (unit == "%" || unit == "%ofscore")) {
    return {Points::nearest(*amount),
            unit == "%" ? Rate::Unit::PercentOfMaximum : Rate::Unit::PercentOfScore};
  }
  throw Error(
      fmt::format("\"{}\" is not a penalty such as 10%, 10% of score or 2 points", oneLine(typed)));
}

Minute readTime(Term term, std::string_view typed, const std::optional<Zone>& zone) {
  if (term == Term::Submitted && lowerCase(typed) == "on time") return kOnTime;
  if (!zone) throw Error("its time zone is not given. Add a column zone, such as Europe/Berlin.");
  const Moment moment = zone->read(typed);
  if (moment.isAmbiguous) {
    throw Error(fmt::format("the clocks show \"{}\" twice. Add its offset, such as +01:00.",
                            oneLine(typed)));
  }
  if (term == Term::Submitted && !moment.hasTime)
    throw Error(fmt::format("\"{}\" needs a time of day", oneLine(typed)));
  return moment.minute;
}

Setting readSetting(Term term, std::string_view typed, const std::optional<Zone>& zone) {
  constexpr double kMostCount = 10000;
  if (term == Term::PerDay) return {.rate = readRate(typed)};
  if (term == Term::Due || term == Term::Submitted) return {readTime(term, typed, zone)};
  const double count = parseNumber(typed).value_or(-1);
  if (count < 0 || count > kMostCount || count != std::floor(count)) {
    throw Error(
        fmt::format("\"{}\" is not a whole number from 0 to {}", oneLine(typed), kMostCount));
  }
  return {static_cast<std::int64_t>(count)};
}

// Says where an Error of `read` comes from.
void inCell(const Sheet& sheet, const Row& row, const char* heading, const auto& read) {
  const std::string_view cell = row[sheet.rows[0].find(heading).value_or(kNoColumn)];
  try {
    if (!cell.empty()) read(cell);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}: {}", sheet.where(row), heading, error.what()));
  }
}

DeadlineRow readDeadline(const Sheet& sheet, const Row& row, const std::optional<Zone>& zone) {
  const Row& header = sheet.rows[0];
  const WhoColumns columns = WhoColumns::of(header);
  DeadlineRow entry{.who = columns.read(row),
                    .lesson = oneLine(row[header.find("lesson").value_or(kNoColumn)]),
                    .where = sheet.where(row)};
  // A name that was left out must not move the whole class's deadline.
  if (entry.who.text().empty() && (columns.namesStudents() || columns.team != kNoColumn))
    throw Error(entry.where + ": the row names no student. For the whole class, write everyone.");
  if (lowerCase(entry.who.text()) == "everyone") entry.who = {};
  for (std::size_t i = 0; i < kHeadings.size(); ++i) {
    const auto term = static_cast<Term>(i);
    inCell(sheet, row, kHeadings[i],
           [&](std::string_view cell) { entry.settings[term] = readSetting(term, cell, zone); });
  }
  return entry;
}

Sheet openSheet(const fs::path& file) {
  std::optional<Sheet> sheet = readSheet(file, isDeadlineHeader);
  if (!sheet) {
    throw Error(fmt::format("{} needs a row with headings such as student, lesson, due and zone",
                            file.string()));
  }
  checkHeadings(*sheet);
  const auto repeated = std::remove_if(sheet->rows.begin() + 1, sheet->rows.end(), [&](Row& row) {
    return std::ranges::equal(row.cells, sheet->rows[0].cells, {}, &Cell::text, &Cell::text);
  });
  sheet->rows.erase(repeated, sheet->rows.end());
  return std::move(*sheet);
}

}  // namespace

const char* headingOf(Term term) { return kHeadings.at(static_cast<std::size_t>(term)); }

Deadlines readDeadlines(const std::vector<fs::path>& files) {
  Deadlines deadlines;
  std::vector<Sheet> sheets;
  for (const fs::path& file : files) {
    const Sheet& sheet = sheets.emplace_back(openSheet(file));
    for (const Row& row : std::span(sheet.rows).subspan(1)) {
      sheet.requireNoExtraCell(row);
      inCell(sheet, row, "zone", [&](std::string_view cell) {
        const Zone zone(cell);
        if (deadlines.zone && deadlines.zone->name() != zone.name()) {
          throw Error(fmt::format("the class's zone is {} already. Write another after the time.",
                                  deadlines.zone->name()));
        }
        deadlines.zone = zone;
      });
    }
  }
  for (const Sheet& sheet : sheets) {
    for (const Row& row : std::span(sheet.rows).subspan(1))
      deadlines.rows.push_back(readDeadline(sheet, row, deadlines.zone));
  }
  return deadlines;
}

}  // namespace gridstride::submissions
