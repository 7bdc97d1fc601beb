#pragma once

namespace termos {

/// From now on Ctrl-C, SIGTERM and SIGHUP only set the flag below, so that the command can end in good order. Another
/// one, a second or more later, ends the program at once.
void catchInterrupts();

bool interrupted();

}  // namespace termos
