#include "uml/import.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"
#include "io/glob.h"
#include "language/parse.h"
#include "uml/import_fragments.h"

namespace termos::uml {
namespace {

/// Original TERMOS models name it in a comment: "INITIALCONFIG: C1" or "Initial Configuration: C1".
std::string initialConfigurationIn(const std::string& comment) {
  const std::size_t separator = comment.find_first_of(":=");
  std::string key = absl::AsciiStrToLower(comment.substr(0, separator));
  std::erase_if(key, absl::ascii_isspace);
  const bool names = separator != std::string::npos && (key == "initialconfig" || key == "initialconfiguration");
  return names ? trimmed(comment.substr(separator + 1)) : "";
}

/// Why a part of an interaction that is neither a fragment nor a message is left out; empty if it is not.
std::string objectionTo(Element element) {
  const std::string feature = element.name();
  if (feature == "generalOrdering")
    return "only lifelines and messages order events; a «check» of true orders them all";
  if (feature == "selector" || feature == "decomposedAs" || element.attribute("decomposedAs")) {
    return "a lifeline is one node, which only configurations and events select";
  }
  if (feature != "ownedRule") return {};
  const std::string type = typeOf(element);
  if (type == "DurationConstraint" || type == "TimeConstraint" || type == "IntervalConstraint") {
    return "UML's times have no unit; put the steps in a «within», or add a «wait»";
  }
  return "a condition has its place among the steps; draw it as a state invariant";
}

class ScenarioReader {
 public:
  ScenarioReader(Element interaction, Reading& reading)
      : interaction_(interaction),
        reading_(reading),
        tags_(reading.model.applied("scenario", interaction)),
        lifelines_(interaction, reading),
        configurations_(interaction, lifelines_, reading),
        fragments_(interaction, lifelines_, configurations_, reading) {}

  std::string read(const std::string& name) {
    const std::string description = reading_.model.tag(tags_, "description");
    std::string initial = trimmed(reading_.model.tag(tags_, "initialConfiguration"));
    std::string remarks;
    for (const Element element : subtreeOf(interaction_)) {
      if (const std::string why = objectionTo(element); !why.empty()) remarks += reading_.leaveOut(element, why);
      if (std::string_view(element.name()) != "ownedComment") continue;
      for (const std::string& body : valuesOf(element, "body")) {
        remarks += asComment(body);
        if (initial.empty()) initial = initialConfigurationIn(body);
      }
    }
    try {
      if (!initial.empty()) configurations_.useFirst(initial);
    } catch (const Inexpressible& why) {
      remarks += reading_.leaveOut(interaction_, fmt::format("its initial configuration: {}", why.what()));
    }
    std::string body = oncePer();
    body += tolerance();
    body += fragments_.read();
    if (!fragments_.sawAssert()) {
      const std::string note = "it has no assert, so it is a test purpose: a pass shows that these steps happened";
      reading_.note(interaction_, note);
      body += asComment(fmt::format("{}: {}", describe(interaction_), note)) + "assert true\n";
    }
    remarks += reading_.leaveOutUnread(interaction_);
    return fmt::format("scenario {}{} {{\n{}}}\n", name, description.empty() ? "" : " " + asString(description),
                       indented(fmt::format("{}roles {}\n{}{}", remarks, lifelines_.list(lifelines_.all()),
                                            configurations_.text(), body)));
  }

  bool hasAssert() const { return fragments_.sawAssert(); }

 private:
  std::string oncePer() {
    try {
      std::vector<std::string> variables = reading_.model.tags(tags_, "oncePer");
      const std::string period = reading_.clause(" for ", tags_, "onceFor");
      for (std::string& variable : variables) variable = asVariable(variable);
      if (variables.empty() && !period.empty()) throw Inexpressible("it has a period and no variable");
      return variables.empty() ? "" : fmt::format("once per {}{}\n", fmt::join(variables, ", "), period);
    } catch (const Inexpressible& why) {
      return reading_.leaveOut(interaction_, fmt::format("its 'oncePer': {}", why.what()));
    }
  }

  std::string tolerance() {
    try {
      std::vector<std::string> groups = reading_.model.tags(tags_, "toleratePer");
      const std::string share = reading_.clause("tolerate ", tags_, "tolerate");
      for (std::string& group : groups) group = trimmed(group).starts_with('$') ? asVariable(group) : asName(group);
      if (share.empty() && !groups.empty()) throw Inexpressible("it has groups and no share");
      return share.empty() ? ""
                           : fmt::format("{}{}{}\n", share, groups.empty() ? "" : " per ", fmt::join(groups, ", "));
    } catch (const Inexpressible& why) {
      return reading_.leaveOut(interaction_, fmt::format("its 'tolerate': {}", why.what()));
    }
  }

  Element interaction_;
  Reading& reading_;
  Element tags_;
  Lifelines lifelines_;
  Configurations configurations_;
  FragmentReader fragments_;
};

bool isOfUnchosen(const std::string& waiver, const std::set<std::string>& unchosen) {
  std::vector<Diagnostic> none;
  return unchosen.contains(parse({"", waiver}, none).waivers.front().scenario.text);
}

/// The names of the interactions that `--only` leaves out. Their waivers are left out with them.
std::set<std::string> unchosenIn(const Model& model, const Elements& chosen) {
  std::set<std::string> names;
  for (const Element element : model.elements()) {
    if (typeOf(element) == "Interaction" && std::ranges::count(chosen, element) == 0) names.insert(nameOf(element));
  }
  return names;
}

std::string readDefinitions(Reading& reading, const std::set<std::string>& unchosen) {
  std::string text;
  for (const Element element : reading.model.elements()) {
    try {
      if (reading.model.applied("param", element)) {
        text += fmt::format("param {} = {}\n", asName(nameOf(element)), reading.valueOf(element));
      } else if (reading.model.applied("range", element)) {
        text += fmt::format("link {} <= {}\n", asWord(nameOf(element)), reading.valueOf(element));
      } else if (const Element tags = reading.model.applied("define", element)) {
        std::vector<std::string> parameters = reading.model.tags(tags, "parameters");
        if (parameters.empty()) throw Inexpressible("a «define» needs parameters; a value with none is a «param»");
        for (std::string& parameter : parameters) parameter = asName(parameter);
        text += fmt::format("define {}({}) = {}\n", asName(nameOf(element)), fmt::join(parameters, ", "),
                            reading.valueOf(element));
      } else if (reading.model.applied("zone", element)) {
        text += asZoneOrRule(fmt::format("zone {} = {}", asName(nameOf(element)), bodyOf(element)));
      } else if (reading.model.applied("rule", element)) {
        text += asZoneOrRule(bodyOf(element));
      } else if (reading.model.applied("waiver", element)) {
        const std::string waiver = asWaiver(bodyOf(element));
        if (!isOfUnchosen(waiver, unchosen)) text += waiver;
      }
    } catch (const Inexpressible& why) {
      text += reading.leaveOut(element, why.what());
    }
  }
  return text;
}

bool hasWaivers(Model& model) {
  return std::ranges::any_of(model.elements(),
                             [&](Element element) { return !model.applied("waiver", element).empty(); });
}

Elements chooseInteractions(Model& model, const std::string& path, const std::vector<std::string>& only,
                            const std::vector<std::string>& skip) {
  Elements interactions;
  std::vector<std::string> names;
  for (const Element element : model.elements()) {
    if (typeOf(element) != "Interaction") continue;
    names.push_back(nameOf(element));
    if (isChosen(names.back(), only, skip)) interactions.push_back(element);
  }
  if (names.empty() && !hasWaivers(model)) {
    throw Error(path + ": it has no UML interaction; of a Papyrus project's .di, .notation and .uml, give the .uml");
  }
  for (const auto& [flag, globs] : {std::pair("--only", &only), {"--skip", &skip}}) {
    for (const std::string& glob : *globs) {
      if (globMatchesAny(glob, names)) continue;
      throw Error(
          fmt::format("{} {}: there is no such interaction; there are '{}'", flag, glob, fmt::join(names, "', '")));
    }
  }
  if (interactions.empty() && !skip.empty()) throw Error("--skip leaves no interaction");
  return interactions;
}

}  // namespace

Imported importModel(const SourceFile& model, const std::vector<std::string>& only,
                     const std::vector<std::string>& skip) {
  Reading reading(model);
  const Elements interactions = chooseInteractions(reading.model, model.path, only, skip);
  Imported imported{readDefinitions(reading, unchosenIn(reading.model, interactions))};
  imported.hasWaivers = hasWaivers(reading.model);
  bool allLack = reading.leftOutCount() > 0;
  std::vector<std::pair<std::string, bool>> requirements;  // Each with whether it lacks something of its own.
  std::set<std::string> names;
  for (const Element interaction : interactions) {
    if (!imported.text.empty()) imported.text += '\n';
    if (!interaction.child("lifeline")) {
      imported.text += reading.leaveOut(interaction, "it has no lifeline");
      continue;
    }
    const std::size_t before = reading.leftOutCount();
    const std::string name = reading.nameFor(interaction, nameOf(interaction), names);
    ScenarioReader reader(interaction, reading);
    imported.text += reader.read(name);
    if (reader.hasAssert()) requirements.emplace_back(name, reading.leftOutCount() > before);
  }
  if (only.empty() && skip.empty()) {
    // Such as a configuration that some scenario was meant to use.
    const std::string strays = reading.leaveOutUnread(reading.model.elements().front());
    allLack = allLack || !strays.empty();
    imported.text += strays;
  }
  for (const auto& [name, lacks] : requirements) {
    if (lacks || allLack) imported.weakened.push_back(name);
  }
  imported.findings = std::move(reading.findings);
  return imported;
}

}  // namespace termos::uml
