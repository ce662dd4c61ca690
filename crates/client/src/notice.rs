//! What the user should hear of along the way.

/// One line for the user.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Notice {
    Note(String),
    Warning(String),
}

/// The caller's way to show a notice. It is called at once, as a slow step may follow.
pub type Listener = fn(Notice);
