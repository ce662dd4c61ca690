//! The call to the coordinator. Its messages stay in this module.

mod call;
mod messages;

pub(crate) use self::call::Call;
pub(crate) use self::messages::Hello;
