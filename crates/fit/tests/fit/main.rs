//! Files of positions, and fits to them.

mod compact;
mod fitting;
mod fixtures;
mod quiet;
mod text;
