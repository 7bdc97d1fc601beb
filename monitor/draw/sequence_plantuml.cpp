#include <fmt/core.h>

#include <bit>

#include "draw/notations.h"
#include "draw/sequence_chart.h"

namespace termos {
namespace {

using Row = SequenceChart::Row;

std::string lineOf(const Row& row) {
  const std::string text = plantUmlText(row.text);
  switch (row.kind) {
    case Row::Kind::Message: {
      std::string lines;
      for (const Role receiver : row.receivers) lines += fmt::format("r{} ->> r{} : {}\n", row.role, receiver, text);
      return lines;
    }
    case Row::Kind::Send:
      return fmt::format("r{} ->>o? : {}\n", row.role, text);
    case Row::Kind::Receive:
      return fmt::format("?o->> r{} : {}\n", row.role, text);
    case Row::Kind::Action:
      return fmt::format("rnote over r{} : {}\n", row.role, text);
    case Row::Kind::Change:
      return fmt::format("== {} ==\n", text);
    case Row::Kind::Condition:
      return fmt::format("hnote over r{}{} : {}\n", std::countr_zero(row.roles),
                         std::has_single_bit(row.roles) ? "" : fmt::format(", r{}", std::bit_width(row.roles) - 1),
                         text);
    case Row::Kind::Open:
      return fmt::format("group {}{}\n", row.tag, text.empty() ? "" : " [" + text + "]");
    case Row::Kind::Divide:
      return fmt::format("else{}{}\n", text.empty() ? "" : " ", text);
    case Row::Kind::Close:
      break;
  }
  return "end\n";
}

}  // namespace

std::string sequencePlantUml(const SequenceChart& chart) {
  std::string out = fmt::format("@startuml\ntitle {}\nhide footbox\n", plantUmlText(chart.title));
  for (std::size_t role = 0; role < chart.lifelines.size(); ++role) {
    out += fmt::format("participant \"{}\" as r{}\n", plantUmlText(chart.lifelines[role]), role);
  }
  for (const Row& row : chart.rows) out += lineOf(row);
  return out + "@enduml\n";
}

}  // namespace termos
