//! Files and folders that only their owner can read.

use std::io;
use std::path::Path;

/// Internal to Rokade. Call it before anything is written there. What is made in a folder later is
/// private too.
#[doc(hidden)]
#[cfg(unix)]
pub fn make_private(path: &Path) -> io::Result<()> {
    let mode = if path.is_dir() { 0o700 } else { 0o600 };
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

/// The same, by a list of access that inherits nothing and names only this account and the system.
#[doc(hidden)]
#[cfg(windows)]
pub fn make_private(path: &Path) -> io::Result<()> {
    use windows_permissions::constants::{SeObjectType, SecurityInformation};
    use windows_permissions::{LocalBox, SecurityDescriptor, utilities, wrappers};

    let (account, handed_on) =
        (utilities::current_process_sid()?, if path.is_dir() { "OICI" } else { "" });
    let rights = format!("D:P(A;{handed_on};FA;;;{account})(A;{handed_on};FA;;;SY)");
    let rights: LocalBox<SecurityDescriptor> = rights.parse()?;
    let which = SecurityInformation::Dacl | SecurityInformation::ProtectedDacl;
    wrappers::SetNamedSecurityInfo(
        path,
        SeObjectType::SE_FILE_OBJECT,
        which,
        None,
        None,
        rights.dacl(),
        None,
    )
}
