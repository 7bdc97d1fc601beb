#pragma once

// Files that people take for traces, and termos cannot read. Each answer says what the file is and what to do.

#include <optional>
#include <string>
#include <string_view>

namespace termos {

/// Empty if a file that begins so is text in UTF-8, or in an encoding that only its rarer letters tell from that.
std::optional<std::string> explainBinary(std::string_view head);

/// For text that is in none of the formats: a log, or the output of a known tool. Empty for any other.
std::optional<std::string> explainOtherText(std::string_view head);

/// For text with words in it, of no kind that is known.
std::string adviceForLogs();

/// Whether a column with this heading belongs in a table of messages.
bool namesMessages(std::string_view heading);
/// Says what to do with a table of messages.
std::string explainMessageTable();

/// For XML with this root element, which is not that of FCD.
std::string explainXml(std::string_view root);

}  // namespace termos
