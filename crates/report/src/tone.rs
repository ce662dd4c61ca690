//! Colour, as a meaning.

/// What colour says of a thing. The words always say it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Bad,
    Busy,
    Wary,
    Calm,
}
