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
    use std::os::windows::ffi::OsStrExt;

    use windows_permissions::{LocalBox, SecurityDescriptor, utilities};
    use windows_sys::Win32::Security::{DACL_SECURITY_INFORMATION, SetFileSecurityW};

    let (account, handed_on) =
        (utilities::current_process_sid()?, if path.is_dir() { "OICI" } else { "" });
    let rights = format!("D:P(A;{handed_on};FA;;;{account})(A;{handed_on};FA;;;SY)");
    let rights: LocalBox<SecurityDescriptor> = rights.parse()?;
    let name: Vec<_> = path.as_os_str().encode_wide().chain([0]).collect();
    // Under Wine, the newer call adds the rights of the folder above whatever it is told.
    // SAFETY: the name ends in a zero, and it and the descriptor outlive the call.
    match unsafe {
        SetFileSecurityW(name.as_ptr(), DACL_SECURITY_INFORMATION, rights.as_ptr().cast())
    } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
