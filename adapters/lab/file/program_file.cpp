#include "lab/file/program_file.h"

#include <fmt/core.h>

#include "session/installation.h"
#include "traces/mapping/mapping.h"

namespace termos::lab {
namespace {

std::vector<Words> commandsIn(const Section& program, std::string_view key) {
  std::vector<Words> commands;
  for (const toml::node* command : mapping_file::itemsIn(program.get(key))) {
    if (!command->is_array() || command->as_array()->empty()) {
      refuseAt(*command, fmt::format(R"({0} is a list of commands, and each command a list of words, as in )"
                                     R"({0} = [["sleep", "60"]]; no shell reads them)",
                                     key));
    }
    commands.push_back(mapping_file::textsIn(command, key));
  }
  return commands;
}

void readEventsOf(const Section& section, Program& program) {
  const std::optional<std::string> events = section.text("events");
  program.printsEvents = events == "jsonl";
  if (!events || program.printsEvents) return;
  const std::filesystem::path beside = std::filesystem::path(program.folder) / *events;
  program.mapping = loadMapping(exists(beside) ? beside.string() : *events, mappingsFolder(), /*isLive=*/true);
  if (program.mapping->format != Mapping::Format::Log) {
    refuseAt(*section.get("events"), R"(events is "jsonl", or a mapping with format = "log")");
  }
}

}  // namespace

Program programIn(const toml::node& table) {
  const Scope none;
  const Section section(&table, "a program", "package variables files setup daemons tasks attrs events", none);
  Program program{.place = placeOfSetting(table),
                  .folder = std::filesystem::absolute(*table.source().path).parent_path(),
                  .package = section.text("package").value_or(""),
                  .variables = variablesIn(section.get("variables")),
                  .setup = commandsIn(section, "setup"),
                  .daemons = commandsIn(section, "daemons"),
                  .tasks = commandsIn(section, "tasks")};
  for (const auto& [name, text] : mapping_file::tableIn(section.get("files"), "files")) {
    if (!text.is_string() || name.str().find('/') != std::string_view::npos) {
      refuseAt(text, R"(a file is a name in quotes, without a folder, and its text, as in "my.conf" = "…")");
    }
    std::string contents = text.as_string()->get();
    std::erase(contents, '\r');  // of a lab file that was saved with CRLF
    program.files.emplace(name.str(), std::move(contents));
  }
  for (const auto& [name, value] : mapping_file::tableIn(section.get("attrs"), "attrs")) {
    program.attributes.emplace(name.str(), section.value(value, name.str()));
  }
  readEventsOf(section, program);
  return program;
}

std::map<std::string, Program> shippedPrograms() {
  std::map<std::string, Program> programs;
  std::error_code none;
  for (const auto& entry : std::filesystem::directory_iterator(dataFolder() / "lab", none)) {
    if (entry.path().extension() != ".toml") continue;
    programs.emplace(entry.path().stem(), programIn(mapping_file::parseFile(entry.path())));
  }
  return programs;
}

}  // namespace termos::lab
