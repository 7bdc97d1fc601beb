#pragma once

#include <string_view>

namespace termos::uml {

/// The text of schemas/termos.profile.uml.
extern const std::string_view kProfile;

/// A model looks for the profile under this name, in its own folder.
inline constexpr std::string_view kProfileFile = "termos.profile.uml";

/// The profile's XML namespace is the family and then the version.
inline constexpr std::string_view kProfileFamily = "http:///schemas/termos/";
inline constexpr std::string_view kProfileVersion = "1";

}  // namespace termos::uml
