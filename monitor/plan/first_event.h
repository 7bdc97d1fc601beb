#pragma once

#include "core/event.h"
#include "language/scenario.h"

namespace termos {

/// What happens at the form's role.
inline EventKind firstEventOf(const EventForm& form) {
  if (form.kind == EventForm::Kind::Update) return form.key ? EventKind::RowUpdate : EventKind::Update;
  if (form.kind == EventForm::Kind::Action) return EventKind::Action;
  return form.kind == EventForm::Kind::Receive ? EventKind::Receive : EventKind::Send;
}

}  // namespace termos
