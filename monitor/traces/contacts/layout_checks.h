#pragma once

// Almost any table of integers fits some layout of contacts, so a guess is held against the file's comments and values.
// These add a warning to the layout, or throw Error. With `insist`, the user has said that the file holds contacts.

#include "traces/contacts/list_columns.h"
#include "traces/contacts/list_layout.h"

namespace termos {

struct CommentHeadings {
  Cells names;
  bool certain = false;  ///< Else they are only as many words as there are columns, and may be a sentence.
};

/// Whether the rows have ids and times where the layout has them.
bool fits(const ContactLayout& layout, const Rows& rows);
/// "12:30:00 node3 has sent" has the form of a sighting with labels.
bool isProse(const ContactLayout& layout, const Rows& rows);

/// The comment's headings are not all usual ones, or they would have made the layout.
void holdAgainstComment(ContactLayout& layout, const CommentHeadings& comment, bool insist);
/// Lists of the form "a b t" and "t a b duration" exist too. They give themselves away by a column that is in order,
/// or by an epoch time where an id should be.
void refuseMisplacedTime(const ContactLayout& layout, const Rows& rows);
/// Warns unless the ids look like ids: they recur, or at least are of one sort and lie close together.
void warnOfOddIds(ContactLayout& layout, const Rows& rows);
/// KONECT's lists are "a b weight t", which as "a b start end" would be contacts that last since 1970.
void warnOfWeights(ContactLayout& layout, const Rows& rows);

/// Takes a column that is left over for the state, if its heading or its values say that it is one.
void findState(ContactLayout& layout, const Rows& rows);
/// Rows are sightings for want of anything better, so a column that is left over may say that they are not.
void holdAgainstOtherColumns(ContactLayout& layout, const Rows& rows, bool insist);

}  // namespace termos
