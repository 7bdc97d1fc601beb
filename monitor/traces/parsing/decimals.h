#pragma once

#include <span>
#include <string>
#include <string_view>

namespace termos {

/// Numbers as spreadsheets write them: 1234.5, 1234,5, 1.234,5 or 1 234,5. Whether 1,234 is small or large follows
/// from the other numbers of its file.
class Decimals {
 public:
  /// `flag` is --decimal. Throws Error.
  Decimals(std::string_view flag, char delimiter);

  void learnFrom(std::string_view cell);
  /// Whether 1.234 may be more than a thousand.
  bool mayUseComma() const { return chosen_ == ',' || sawComma_; }
  /// With a point and no grouping, or as it is if it is no number. Valid until the next call. Throws Error if it can
  /// be read in two ways.
  std::string_view plain(std::string_view cell);
  /// A warning if 1.200 was read as 1.2 in a column that has 900, and not 900.000.
  std::string warnOfThousands(std::span<const std::string_view> column) const;

 private:
  char markOfAmbiguous(std::string_view cell) const;

  char delimiter_;
  char chosen_ = 0;
  bool sawPoint_ = false;
  bool sawComma_ = false;
  std::string plain_;
};

}  // namespace termos
