#pragma once

#include "ruletest/test_run.h"

namespace termos {

/// Reads a stored test's flags by the tables of `termos replay`. Throws Error, with the file and the line.
ruletest::TestSetup setUpTest(const ruletest::TestFile& file, const ruletest::Test& test);

}  // namespace termos
