#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/value.h"

namespace termos {

/// What a line of a JSON Lines trace holds under the keys that have a meaning. Nothing is checked but its syntax,
/// because what a key must hold depends on the kind of event. It points into the line and the parser.
struct JsonLine {
  struct Entry {
    Value value;
    /// As written; of a list or object only the bracket. Empty if the key is not there, or null.
    std::string_view text;
  };
  struct Member {
    std::string_view name;
    Value value;
  };
  struct Object {
    std::vector<Member> members;
    std::string_view other;  ///< What stood there instead of an object.
  };
  struct Entries {
    Entry t, event, node, peer, name, id, key, label, x, y, z;
  };

  Entries entries;
  Object fields;
  Object attrs;
};

class JsonLineParser {
 public:
  JsonLineParser();
  ~JsonLineParser();

  /// The line is followed by Input::kPadding readable bytes. The result lasts until the next call. Throws Error.
  const JsonLine& parse(std::string_view line);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace termos
