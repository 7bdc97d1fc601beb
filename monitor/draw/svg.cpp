#include "draw/svg.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/ids.h"
#include "io/text.h"

namespace termos {
namespace {

constexpr double kColumnWidth = 7.25;

struct Style {
  std::string_view name;
  std::string_view attributes;
};
constexpr std::array<Style, 4> kStrokes = {{{"line", R"(stroke="#1f2933")"},
                                            {"line", R"(stroke="#1f2933" stroke-dasharray="5 4")"},
                                            {"faint", R"(stroke="#8792a0")"},
                                            {"faint", R"(stroke="#8792a0" stroke-dasharray="3 4")"}}};
constexpr std::array<Style, 5> kFills = {{{"hollow", R"(fill="none")"},
                                          {"paper", R"(fill="#ffffff")"},
                                          {"shade", R"(fill="#eef1f5")"},
                                          {"accent", R"(fill="#e1ecfb")"},
                                          {"ink", R"(fill="#1f2933")"}}};
constexpr std::array<Style, 3> kFonts = {
    {{"ink", R"(fill="#1f2933")"}, {"ink", R"(fill="#1f2933" font-weight="bold")"}, {"muted", R"(fill="#566270")"}}};

std::string styled(Fill fill, Stroke stroke) {
  const Style& inside = kFills[indexOf(fill)];
  const Style& outline = kStrokes[indexOf(stroke)];
  return fmt::format(R"(class="{} {}" {} {})", inside.name, outline.name, inside.attributes, outline.attributes);
}

std::string listed(std::span<const Point> points) {
  std::string text;
  for (const Point point : points) text += fmt::format("{}{:.1f},{:.1f}", text.empty() ? "" : " ", point.x, point.y);
  return text;
}

}  // namespace

double widthOf(std::string_view text) { return static_cast<double>(displayWidth(printable(text))) * kColumnWidth; }

Point sizeOf(const Lines& lines) {
  Point size{0, static_cast<double>(lines.size()) * kLineHeight};
  for (const std::string& line : lines) size.x = std::max(size.x, widthOf(line));
  return size;
}

Lines wrapped(std::string_view text, std::size_t columns) {
  constexpr std::size_t kMostLines = 8;
  const std::string whole = printable(text);
  Lines lines;
  for (std::size_t begin = 0; begin < whole.size();) {
    const std::size_t end = std::min(whole.find(' ', begin), whole.size());
    const std::string word = whole.substr(begin, end - begin);
    if (!lines.empty() && (lines.size() == kMostLines || displayWidth(lines.back()) + displayWidth(word) < columns)) {
      lines.back() += ' ' + word;
    } else {
      lines.push_back(word);
    }
    begin = end + 1;
  }
  for (std::string& line : lines) line = shortened(line, 2 * columns);
  return lines;
}

std::string shortenedInMiddle(std::string_view text, std::size_t columns) {
  if (displayWidth(text) <= columns) return std::string(text);
  const std::string head = shortened(text, columns / 2);
  while (displayWidth(text) > columns - displayWidth(head)) takeCharacter(text);
  return head + std::string(text);
}

std::string escapeMarkup(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>\"'";
  constexpr std::array<std::string_view, 5> kEntities = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string out;
  for (const char character : printable(text)) {
    const std::size_t place = kSpecial.find(character);
    out += place == std::string_view::npos ? std::string_view(&character, 1) : kEntities[place];
  }
  return out;
}

void Svg::line(std::span<const Point> points, Stroke stroke) {
  body_ += fmt::format("<polyline {} points=\"{}\"/>\n", styled(Fill::None, stroke), listed(points));
}

void Svg::line(Point from, Point to, Stroke stroke) { line(std::array{from, to}, stroke); }

void Svg::curve(std::span<const Point> points) {
  body_ += fmt::format("<path {} d=\"M{}C{}\"/>\n", styled(Fill::None, Stroke::Plain), listed(points.first(1)),
                       listed(points.subspan(1)));
}

void Svg::arrowHead(Point from, Point tip) {
  const double angle = std::atan2(from.y - tip.y, from.x - tip.x);
  const auto barb = [&](double turn) {
    return Point{tip.x + 9 * std::cos(angle + turn), tip.y + 9 * std::sin(angle + turn)};
  };
  polygon(std::array{barb(-0.35), tip, barb(0.35)}, Fill::Ink);
}

void Svg::cross(Point centre) {
  for (const double side : {-5.0, 5.0}) line({centre.x - side, centre.y - 5}, {centre.x + side, centre.y + 5});
}

void Svg::polygon(std::span<const Point> points, Fill fill, Stroke stroke) {
  body_ += fmt::format("<polygon {} points=\"{}\"/>\n", styled(fill, stroke), listed(points));
}

void Svg::box(Box box, Fill fill, Stroke stroke, double rounding) {
  body_ += fmt::format("<rect {} x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\" rx=\"{}\"/>\n",
                       styled(fill, stroke), box.x, box.y, box.width, box.height, rounding);
}

void Svg::circle(Point centre, double radius, Fill fill, Stroke stroke) {
  body_ += fmt::format("<circle {} cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"{}\"/>\n", styled(fill, stroke), centre.x, centre.y,
                       radius);
}

void Svg::text(Point at, std::string_view text, Font font, Anchor anchor) {
  constexpr std::array<std::string_view, 3> kAnchors = {"start", "middle", "end"};
  if (text.empty()) return;
  const Style& style = kFonts[indexOf(font)];
  body_ += fmt::format("<text class=\"{}\" {} x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\">{}</text>\n", style.name,
                       style.attributes, at.x, at.y + 4, kAnchors[indexOf(anchor)], escapeMarkup(text));
}

void Svg::text(Point at, const Lines& lines, Font font, Anchor anchor) {
  at.y -= (sizeOf(lines).y - kLineHeight) / 2;
  for (const std::string& line : lines) {
    text(at, line, font, anchor);
    at.y += kLineHeight;
  }
}

void Svg::label(Point at, const Lines& lines, Anchor anchor) {
  if (lines.empty()) return;
  const Point size = sizeOf(lines);
  const double left = at.x - size.x * static_cast<double>(indexOf(anchor)) / 2;
  body_ += fmt::format("<rect class=\"paper\" {} x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{}\"/>\n",
                       kFills[indexOf(Fill::Paper)].attributes, left - 2, at.y - size.y / 2, size.x + 4, size.y);
  text(at, lines, Font::Plain, anchor);
}

void Svg::open(std::string_view attributes, std::string_view tip) {
  body_ += fmt::format("<g {}>\n", attributes);
  if (!tip.empty()) body_ += fmt::format("<title>{}</title>\n", escapeMarkup(tip));
}

std::string Svg::finish(Point size, std::string_view title) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="12">
<title>{2}</title>
<rect class="paper" {3} width="100%" height="100%"/>
{4}</svg>
)",
      size.x, size.y, escapeMarkup(title), kFills[indexOf(Fill::Paper)].attributes, body_);
}

}  // namespace termos
