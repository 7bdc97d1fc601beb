#include "campaign/forms.h"

#include "campaign/folder.h"

namespace termos::campaign {
namespace {

struct StoredForm {
  std::string_view file;
  std::string (*write)(const Results&, const Viewpoint&);
};

constexpr std::array<StoredForm, 4> kStoredForms = {
    {{"results.json", jsonForm}, {"results.csv", csvForm}, {"junit.xml", junitForm}, {kPageFile, htmlForm}}};

}  // namespace

void storeForms(const Results& results) {
  for (const StoredForm& form : kStoredForms)
    writeAtomically(results.campaign.folder / form.file, form.write(results, {}));
}

void withdrawForms(const fs::path& folder) {
  for (const StoredForm& form : kStoredForms) fs::remove(folder / form.file);
}

}  // namespace termos::campaign
