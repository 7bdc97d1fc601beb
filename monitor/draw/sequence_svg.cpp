// A sequence diagram is laid out in two passes, and then painted. The first sets the lifelines far enough apart for the
// texts between them. The second goes down the rows and gives each its height. It keeps a stack of the open fragments,
// and widens the innermost around each row, so that a frame's size is known when it closes.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "draw/sequence_chart.h"
#include "draw/svg.h"

namespace termos {
namespace {

using Row = SequenceChart::Row;
using RowKind = Row::Kind;

constexpr std::size_t kColumns = 38;
constexpr double kMargin = 14;
constexpr double kHeadHeight = 30;
constexpr double kStub = 56;  ///< The arrow of a lost or found message.
constexpr double kInset = 10;
constexpr double kCrossToHead = 24;

Role firstOf(RoleSet roles) { return static_cast<Role>(std::countr_zero(roles)); }
Role lastOf(RoleSet roles) { return static_cast<Role>(std::bit_width(roles) - 1); }

/// From left to right, in the coordinates of the lifelines.
struct Extent {
  double left = 0;
  double right = 0;

  static Extent around(double centre, double width) { return {centre - width / 2, centre + width / 2}; }
  void cover(Extent other) { *this = {std::min(left, other.left), std::max(right, other.right)}; }
  double width() const { return right - left; }
  double centre() const { return (left + right) / 2; }
};

class Painter {
 public:
  explicit Painter(const SequenceChart& chart) : chart_(chart), places_(chart.rows.size()) {
    for (std::size_t i = 0; i < places_.size(); ++i) {
      places_[i].lines = wrapped(chart.rows[i].text, kColumns);
      places_[i].size = sizeOf(places_[i].lines);
      if (const std::optional<std::size_t> send = chart.rows[i].sentIn) places_[*send].arrival = chart.rows[i].role;
    }
    spaceLifelines();
    placeRows();
  }

  std::string paint() {
    double gutter = 0;
    for (const Row& row : chart_.rows) gutter = std::max(gutter, row.margin.empty() ? 0 : widthOf(row.margin) + 12);
    svg_.open(fmt::format(R"svg(transform="translate({:.1f} 0)")svg", kMargin + gutter - whole_.left));
    for (std::size_t role = 0; role < xs_.size(); ++role) {
      const Point head{xs_[role], kMargin + kHeadHeight / 2};
      svg_.line(head, {head.x, bottom_}, Stroke::Lifeline);
      svg_.box(Box::around(head, {headWidth(role), kHeadHeight}), Fill::Accent);
      svg_.text(head, chart_.lifelines[role], Font::Bold);
    }
    // A message that crosses a heading passes behind it.
    for (const bool events : {true, false}) {
      for (std::size_t i = 0; i < places_.size(); ++i) {
        if ((chart_.rows[i].kind < RowKind::Action) == events) paintRow(chart_.rows[i], places_[i]);
      }
    }
    svg_.close();
    return svg_.finish({whole_.width() + gutter + 2 * kMargin, bottom_ + kMargin},
                       "Sequence diagram of " + chart_.title);
  }

 private:
  struct Place {
    Lines lines;
    Point size;
    std::optional<Role> arrival;  ///< Where a later row receives this one's message.
    double y = 0;                 ///< Of an arrow, the middle of a box, or the top of an operand.
    double bottom = 0;            ///< Of a fragment.
    Extent extent;
  };

  double headWidth(std::size_t role) const { return widthOf(chart_.lifelines[role]) + 24; }

  /// The side of its lifeline on which an event has its text: -1 or 1.
  double sideOf(const Row& row, const Place& place) const {
    Role other = row.role > 0 && row.role + 1 == chart_.lifelines.size() ? 0 : row.role + 1;
    if (row.kind == RowKind::Message) other = row.receivers.front();
    if (row.kind == RowKind::Send) other = place.arrival.value_or(other);
    if (row.sentIn) return chart_.rows[*row.sentIn].role <= row.role ? 1 : -1;
    return other < row.role ? -1 : 1;
  }

  void spaceLifelines() {
    const std::size_t count = chart_.lifelines.size();
    std::vector<double> gaps(count + 1, 110);  // Each to the left of its lifeline.
    const auto widen = [&](std::size_t gap, double width) { gaps[gap] = std::max(gaps[gap], width); };
    for (std::size_t role = 1; role < count; ++role) widen(role, (headWidth(role - 1) + headWidth(role)) / 2 + 20);
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const Row& row = chart_.rows[i];
      const double width = places_[i].size.x;
      if (row.kind < RowKind::Action) widen(row.role + (sideOf(row, places_[i]) > 0 ? 1 : 0), width + 32);
      if (row.kind != RowKind::Action) continue;
      widen(row.role, width / 2 + 28);
      widen(row.role + 1, width / 2 + 28);
    }
    for (std::size_t role = 0; role < count; ++role) {
      xs_.push_back(role == 0 ? 0 : xs_.back() + gaps[role]);
      whole_.cover(Extent::around(xs_.back(), headWidth(role)));
    }
  }

  Extent extentOf(const Row& row, const Place& place) const {
    if (row.kind == RowKind::Action) return Extent::around(xs_[row.role], place.size.x + 20);
    if (row.kind == RowKind::Change) return Extent::around(xs_.back() / 2, place.size.x + 40);
    if (row.kind < RowKind::Action) {
      const double x = xs_[row.role];
      const double end = x + sideOf(row, place) * (std::max(place.size.x, kStub) + 16);
      return {std::min(x, end), std::max(x, end)};
    }
    Extent extent{xs_[firstOf(row.roles)] - 22, xs_[lastOf(row.roles)] + 22};
    if (row.kind == RowKind::Condition) extent.cover(Extent::around(extent.centre(), place.size.x + 32));
    return extent;
  }

  /// Widens a fragment to hold its rows and headings, and gives its operands that width.
  void closeFragment(const std::vector<std::size_t>& operands, double bottom) {
    Place& frame = places_[operands.front()];
    frame.bottom = bottom;
    for (const std::size_t operand : operands) {
      const double heading = widthOf(chart_.rows[operand].tag) + places_[operand].size.x + 40;
      frame.extent.cover({frame.extent.left, frame.extent.left + heading});
    }
    for (const std::size_t operand : operands) places_[operand].extent = frame.extent;
  }

  void placeRows() {
    double y = kMargin + kHeadHeight + 12;
    std::vector<std::vector<std::size_t>> open;  // The rows that begin the operands of each open fragment.
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const Row& row = chart_.rows[i];
      Place& place = places_[i];
      place.extent = extentOf(row, place);
      if (row.kind == RowKind::Open) open.emplace_back();
      if (row.kind == RowKind::Open || row.kind == RowKind::Divide) {
        open.back().push_back(i);
        place.y = y;
        y += std::max(place.size.y, row.kind == RowKind::Open ? kLineHeight : 0) + 14;
        continue;
      }
      if (row.kind == RowKind::Close) {
        closeFragment(open.back(), y);
        place.extent = places_[open.back().front()].extent;
        open.pop_back();
        y += 10;
      } else if (row.kind < RowKind::Action) {
        place.y = y + place.size.y + (row.sentIn ? 0 : 5);
        y = place.y + (std::ranges::count(row.receivers, row.role) > 0 ? 28 : 14);
      } else {
        place.y = y + place.size.y / 2 + 5;
        y += place.size.y + 22;
      }
      if (!open.empty()) {
        places_[open.back().front()].extent.cover({place.extent.left - kInset, place.extent.right + kInset});
      }
      whole_.cover(place.extent);
    }
    bottom_ = y + 4;
  }

  static Stroke strokeOf(const Row& row) {
    return row.mark == Row::Mark::Missing || row.mark == Row::Mark::Awaited ? Stroke::Dashed : Stroke::Plain;
  }

  void paintArrow(const Row& row, Point from, Point to) {
    if (from.x == to.x) {
      const std::array bend = {from, Point{from.x + 24, from.y}, Point{to.x + 24, to.y}, to};
      svg_.line(bend, strokeOf(row));
      from = bend[2];
    } else {
      svg_.line(from, to, strokeOf(row));
    }
    svg_.arrowHead(from, to);
    if (row.mark != Row::Mark::Missing && row.mark != Row::Mark::Culprit) return;
    // Near the head, since on its way an arrow may cross the lifeline of a node that did get the message.
    const double along = std::max(0.5, 1 - kCrossToHead / std::abs(to.x - from.x));
    svg_.cross({std::lerp(from.x, to.x, along), std::lerp(from.y, to.y, along)});
  }

  void paintMessage(const Row& row, const Place& place) {
    const double side = sideOf(row, place);
    const Point at{xs_[row.role], place.y};
    const Point loose{at.x + side * kStub, at.y};
    svg_.label({at.x + side * 12, row.sentIn ? at.y : at.y - place.size.y / 2 - 5}, place.lines,
               side > 0 ? Anchor::Start : Anchor::End);
    for (const Role receiver : row.receivers)
      paintArrow(row, at, {xs_[receiver], at.y + (receiver == row.role ? 14 : 0)});
    if (row.sentIn) {
      paintArrow(row, {xs_[chart_.rows[*row.sentIn].role], places_[*row.sentIn].y}, at);
    } else if (place.arrival || row.receivers.size() > 1) {
      svg_.circle(at, 3, Fill::Ink);
    } else if (row.kind != RowKind::Message) {
      paintArrow(row, row.kind == RowKind::Send ? at : loose, row.kind == RowKind::Send ? loose : at);
      svg_.circle({loose.x + side * 4, loose.y}, 4, Fill::Ink);
    }
  }

  void paintBand(const Row& row, const Place& place) {
    const auto [left, right] = row.kind == RowKind::Change ? whole_ : place.extent;
    const double half = place.size.y / 2 + 5;
    const double y = place.y;
    if (row.kind == RowKind::Change) {
      svg_.polygon(std::array<Point, 6>{{{left, y},
                                         {left + 10, y - half},
                                         {right - 10, y - half},
                                         {right, y},
                                         {right - 10, y + half},
                                         {left + 10, y + half}}},
                   Fill::Shade, strokeOf(row));
    } else {
      svg_.box({left, y - half, right - left, 2 * half}, Fill::Paper, strokeOf(row),
               row.kind == RowKind::Action ? 0 : 13);
    }
    svg_.text({(left + right) / 2, y}, place.lines);
  }

  void paintOperand(const Row& row, const Place& place) {
    const auto [left, right] = place.extent;
    const double y = place.y;
    const double tab = row.kind == RowKind::Open ? left + widthOf(row.tag) + 18 : left;
    svg_.label({tab + 8, y + 3 + place.size.y / 2}, place.lines, Anchor::Start);
    if (row.kind == RowKind::Divide) {
      svg_.line({left, y}, {right, y}, Stroke::Dashed);
      return;
    }
    const bool asserts = row.tag == "assert";
    const Stroke stroke = asserts ? Stroke::Plain : Stroke::Faint;
    svg_.box({left, y, right - left, place.bottom - y}, Fill::None, stroke, 0);
    svg_.polygon(std::array<Point, 5>{{{left, y}, {tab, y}, {tab, y + 14}, {tab - 7, y + 21}, {left, y + 21}}},
                 asserts ? Fill::Accent : Fill::Shade, stroke);
    svg_.text({left + 7, y + 10}, row.tag, Font::Bold, Anchor::Start);
  }

  void paintRow(const Row& row, const Place& place) {
    if (row.kind == RowKind::Close) return;
    constexpr std::array<std::string_view, 4> kMarks = {"", " missing", " culprit", " awaited"};
    svg_.open(fmt::format(R"(class="row{}"{})", kMarks[static_cast<std::size_t>(row.mark)],
                          row.taken ? fmt::format(R"( data-taken="{}")", *row.taken) : ""));
    if (row.kind < RowKind::Action) {
      paintMessage(row, place);
    } else if (row.kind < RowKind::Open) {
      paintBand(row, place);
    } else {
      paintOperand(row, place);
    }
    svg_.text({whole_.left - 12, place.y}, row.margin, row.mark == Row::Mark::None ? Font::Muted : Font::Bold,
              Anchor::End);
    svg_.close();
  }

  const SequenceChart& chart_;
  std::vector<Place> places_;
  std::vector<double> xs_;
  Extent whole_;
  double bottom_ = 0;
  Svg svg_;
};

}  // namespace

std::string sequenceSvg(const SequenceChart& chart) { return Painter(chart).paint(); }

}  // namespace termos
