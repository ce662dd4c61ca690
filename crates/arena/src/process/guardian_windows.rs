//! Ends a program and all that it started, by a job object that closes when we do.

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::{io, ptr};

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION as Limits,
    JobObjectExtendedLimitInformation as LIMITS, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, CREATE_SUSPENDED, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};

#[derive(Debug)]
pub(super) struct Guardian(OwnedHandle);

impl Guardian {
    /// The child starts suspended, so that it starts nothing outside the job. It has a console of
    /// its own, which Ctrl-C in ours does not reach.
    pub fn start(command: &mut Command) -> io::Result<Self> {
        command.creation_flags(CREATE_SUSPENDED | CREATE_NO_WINDOW);
        let mut limits = Limits::default();
        // A crash would otherwise wait for somebody to close a dialog.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: the new handle is ours alone, and the limits have the size that is given.
        unsafe {
            let job = own(CreateJobObjectW(ptr::null(), ptr::null()))?;
            check(SetInformationJobObject(
                job.as_raw_handle(),
                LIMITS,
                (&raw const limits).cast(),
                size_of::<Limits>() as u32,
            ))?;
            Ok(Self(job))
        }
    }

    pub fn watch(&mut self, child: &Child) -> io::Result<()> {
        let mut thread =
            THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
        // SAFETY: each handle is open while it is used, new ones are ours alone, and the entry says
        // how large it is. The standard library does not give a child's thread, so it is looked for.
        unsafe {
            check(AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle()))?;
            let threads = own(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
            check(Thread32First(threads.as_raw_handle(), &raw mut thread))?;
            while thread.th32OwnerProcessID != child.id() {
                check(Thread32Next(threads.as_raw_handle(), &raw mut thread))?;
            }
            let first = own(OpenThread(THREAD_SUSPEND_RESUME, 0, thread.th32ThreadID))?;
            check((ResumeThread(first.as_raw_handle()) != u32::MAX).into())
        }
    }

    /// The most that its processes have committed together.
    pub fn resident_mb(&self) -> usize {
        let mut limits = Limits::default();
        // SAFETY: the call writes no more than the size that is given. If it fails, they stay zero.
        unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                LIMITS,
                (&raw mut limits).cast(),
                size_of::<Limits>() as u32,
                ptr::null_mut(),
            );
        }
        limits.PeakJobMemoryUsed.div_ceil(1 << 20)
    }

    pub fn kill_all(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

/// # Safety
///
/// The handle is what a call has just returned, and nothing else will close it.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: it is valid, and the caller gives it up.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
