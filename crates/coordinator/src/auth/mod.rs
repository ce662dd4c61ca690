//! Who is calling, what they may do, and which pairs a worker was given.

mod caller;
mod ticket;
mod tokens;

pub(crate) use self::caller::{Caller, Right};
pub(crate) use self::ticket::{Ticket, TicketSigner};
pub(crate) use self::tokens::ValidTokens;

/// Bytes from the operating system's generator.
pub(crate) fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
    bytes
}

/// A token's secret as people see it.
pub(crate) fn secret_of(bytes: [u8; 32]) -> String {
    format!("rk_{}", hex::encode(bytes))
}
