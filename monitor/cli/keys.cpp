#include <memory>

#include "cli/commands.h"
#include "report/console.h"
#include "stream/key_pair.h"

namespace termos {

Command keysCommand() {
  const auto name = std::make_shared<std::string>();
  return {.name = "keys",
          .summary = "Make a key pair, for a monitor or a source on another machine",
          .details =
              R"(The monitor and each source have a pair. A secret key stays on its machine; exchange the public ones.

Example:
  termos keys monitor; termos keys sim
  termos watch rules.termos --listen tcp://0.0.0.0:5757 --key monitor.key --admit sim.pub
  TERMOS_ENDPOINT=tcp://HOST:5757 TERMOS_KEY=sim.key TERMOS_MONITOR_KEY=monitor.pub ./my-sim)",
          .options = {{"NAME", name.get(), "Writes NAME.key (secret) and NAME.pub; never replaces a file", "", true}},
          .run = [name] {
            writeKeyPair(*name + ".key", *name + ".pub");
            logNews("wrote " + *name + ".key, to keep secret, and " + *name + ".pub, to hand out");
            return ExitStatus::Clean;
          }};
}

}  // namespace termos
