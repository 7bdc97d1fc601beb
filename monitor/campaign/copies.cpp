#include "campaign/copies.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "campaign/inputs.h"
#include "io/text.h"
#include "language/parse.h"

namespace termos::campaign {
namespace {

class Copier {
 public:
  explicit Copier(const ScenarioSet& set) : set_(set) {}

  Copies copyAll() && {
    for (const SourceFile& file : set_.files) copies_.checked.push_back(pathOfCopy(file));
    return std::move(copies_);
  }

 private:
  std::string pathOfCopy(const SourceFile& file) {
    if (const auto known = paths_.find(file.path); known != paths_.end()) return known->second;
    std::string text = textWithUsesOfCopies(file);
    std::string stem = printable(fs::path(file.path).stem().string());
    // Not .termos, so that a folder of scenarios may hold campaigns without holding each scenario twice.
    const auto path = [&] { return fmt::format("scenarios/{}-{}.txt", stem, checksum(text)); };
    // Two files that are alike still count twice.
    while (std::ranges::count(copies_.files, path(), &SourceFile::path) > 0) stem += '_';
    copies_.files.push_back({path(), text});
    return paths_[file.path] = path();
  }

  std::string textWithUsesOfCopies(const SourceFile& file) {
    if (std::ranges::count(set_.used, file.path, &UsedFile::user) == 0) return file.text;
    std::vector<Diagnostic> none;
    const syntax::File parsed = parse(file, none);
    std::string text = parsed.source->text;
    UseFinder finder(set_.used);
    for (const syntax::Name& use : std::views::reverse(parsed.uses)) {
      const std::string name = fs::path(pathOfCopy(finder.find(file.path, use.text, {}))).filename();
      text.replace(use.span.begin, use.span.end - use.span.begin, formatValue(Value::text(name)));
    }
    return text;
  }

  const ScenarioSet& set_;
  Copies copies_;
  std::map<std::string, std::string> paths_;  ///< Of the copies, by those of the files.
};

}  // namespace

Copies copiesOf(const ScenarioSet& set) { return Copier(set).copyAll(); }

}  // namespace termos::campaign
