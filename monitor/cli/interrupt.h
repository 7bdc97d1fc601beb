#pragma once

namespace termos {

/// From now on Ctrl-C, SIGTERM and SIGHUP only set the flag below, so that the command can end in good order. Another
/// one, a second or more later, ends the program at once.
void catchInterrupts();

bool interrupted();

/// Makes a closed pipe or a file that is too large an error of the write, which can be reported, and not a signal.
void catchWriteSignals();

}  // namespace termos
