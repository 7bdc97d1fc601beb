#include <termos/client.h>

#include <charconv>
#include <cstdlib>
#include <utility>

namespace termos::client {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value != nullptr ? value : "";
}

std::chrono::milliseconds parseTimeout(const std::string& text) {
  double count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  const std::string_view unit = end;
  if (error != std::errc() || !(unit.empty() || unit == "s") || !(count > 0 && count < 1e9)) {
    throw Error("TERMOS_TIMEOUT must be a number of seconds, not \"" + text + '"');
  }
  return std::chrono::ceil<std::chrono::milliseconds>(seconds(count));
}

}  // namespace

Options Options::fromEnvironment(std::string name, std::vector<std::string> siblings) {
  Options options;
  options.name = std::move(name);
  options.siblings = std::move(siblings);
  options.endpoint = variable("TERMOS_ENDPOINT");
  options.keyFile = variable("TERMOS_KEY");
  options.monitorKeyFile = variable("TERMOS_MONITOR_KEY");
  if (const std::string onLoss = variable("TERMOS_ON_LOSS"); onLoss == "continue") {
    options.onLoss = OnLoss::Continue;
  } else if (!onLoss.empty() && onLoss != "stop") {
    throw Error("TERMOS_ON_LOSS must be stop or continue, not \"" + onLoss + '"');
  }
  if (const std::string timeout = variable("TERMOS_TIMEOUT"); !timeout.empty()) {
    options.joinTimeout = options.resumeTimeout = parseTimeout(timeout);
  }
  return options;
}

}  // namespace termos::client
