#pragma once

#include "report/exit_status.h"

namespace termos {

/// From now on Ctrl-C, SIGTERM and SIGHUP only set the flag below, so that the command can end in good order. Another
/// one, a second or more later, ends the program at once.
void catchInterrupts();

bool interrupted();

/// All is written, and nothing is left that must be cleared up. An interrupt, earlier or yet to come, now ends the
/// program with this status, and does not wait for threads to end or for gigabytes to be freed. Gives the status back.
ExitStatus settle(ExitStatus status);

/// Makes SIGTSTP stop this process even where no shell controls it, as in a Slurm job, where it would be ignored.
void stopWhenAsked();

/// Makes a closed pipe or a file that is too large an error of the write, which can be reported, and not a signal.
void catchWriteSignals();

}  // namespace termos
