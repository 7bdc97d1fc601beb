#pragma once

// A campaign's results, for people and for programs. None holds a wall time or says where the runs were made.

#include "campaign/results.h"

namespace termos::campaign {

/// Compares the values of these parameters or, with none, of the only one that the grid varies.
std::string terminalForm(const Results& results, const Viewpoint& from, const Words& compared);
std::string jsonForm(const Results& results, const Viewpoint& from);
std::string csvForm(const Results& results, const Viewpoint& from);
std::string junitForm(const Results& results, const Viewpoint& from);
std::string htmlForm(const Results& results, const Viewpoint& from);

inline constexpr std::string_view kPageFile = "index.html";

/// Writes every form but the terminal's into the campaign's folder.
void storeForms(const Results& results);
/// Removes them, so that a campaign that is killed does not leave an earlier one's results.
void withdrawForms(const fs::path& folder);

}  // namespace termos::campaign
