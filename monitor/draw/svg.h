#pragma once

// Pictures are set in a monospaced font, so that their layout needs no font to be installed. Each shape has a class
// and the colours of a light page: a style sheet can give it others.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace termos {

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  static Box around(Point centre, Point size) { return {centre.x - size.x / 2, centre.y - size.y / 2, size.x, size.y}; }
};

enum class Stroke : std::uint8_t { Plain, Dashed, Faint, Lifeline };
enum class Fill : std::uint8_t { None, Paper, Shade, Accent, Ink };
enum class Font : std::uint8_t { Plain, Bold, Muted };
enum class Anchor : std::uint8_t { Start, Middle, End };

using Lines = std::vector<std::string>;

inline constexpr double kLineHeight = 16;

double widthOf(std::string_view text);
/// The width and height of the lines, one below the other.
Point sizeOf(const Lines& lines);
/// Printable lines of at most `columns`, broken at spaces. What does not fit in eight lines is left out.
Lines wrapped(std::string_view text, std::size_t columns);

/// At most `columns` wide, with "…" for its middle: ids often differ only at their ends.
std::string shortenedInMiddle(std::string_view text, std::size_t columns);

/// For XML or HTML: the contents of an element, or a quoted attribute.
std::string escapeMarkup(std::string_view text);

class Svg {
 public:
  void line(std::span<const Point> points, Stroke stroke = Stroke::Plain);
  void line(Point from, Point to, Stroke stroke = Stroke::Plain);
  /// A start, then three points per cubic segment.
  void curve(std::span<const Point> points);
  void arrowHead(Point from, Point tip);
  void cross(Point centre);
  void polygon(std::span<const Point> points, Fill fill, Stroke stroke = Stroke::Plain);
  void box(Box box, Fill fill, Stroke stroke = Stroke::Plain, double rounding = 4);
  void circle(Point centre, double radius, Fill fill, Stroke stroke = Stroke::Plain);
  /// `at` is level with the middle of the text.
  void text(Point at, std::string_view text, Font font = Font::Plain, Anchor anchor = Anchor::Middle);
  void text(Point at, const Lines& lines, Font font = Font::Plain, Anchor anchor = Anchor::Middle);
  /// Text that hides the lines behind it.
  void label(Point at, const Lines& lines, Anchor anchor = Anchor::Middle);

  /// Groups what follows until close. `attributes` are markup; `tip` is text.
  void open(std::string_view attributes, std::string_view tip = {});
  void close() { body_ += "</g>\n"; }

  std::string finish(Point size, std::string_view title) const;

 private:
  std::string body_;
};

}  // namespace termos
