//! Windows' console.
//!
//! Cargo builds a console program, which the portable zip holds as `gasworks.com`. Its `gasworks.exe` is the same
//! program marked as a windowed one, and so starts with no console.

#![expect(unsafe_code, reason = "the standard library has no calls for the console")]

use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, FILE_TYPE_PIPE, GetFileType};
use windows_sys::Win32::System::Console::{
    ATTACH_PARENT_PROCESS, AttachConsole, GetConsoleProcessList, GetStdHandle, STD_ERROR_HANDLE,
    STD_OUTPUT_HANDLE, SetStdHandle,
};

/// Lets the windowed program print in the terminal that started it, if one did. A console program stays as it is.
pub fn attach() {
    // SAFETY: no call takes a pointer, and the only handles that are set are those that the process started with.
    unsafe {
        let given = [STD_OUTPUT_HANDLE, STD_ERROR_HANDLE].map(|stream| (stream, GetStdHandle(stream)));
        if AttachConsole(ATTACH_PARENT_PROCESS) == 0 {
            return;
        }
        // Attaching may have taken the place of a pipe or a file.
        for (stream, handle) in given {
            if !handle.is_null() && handle != INVALID_HANDLE_VALUE {
                SetStdHandle(stream, handle);
            }
        }
    }
}

/// How many programs share this one's console, itself included. 0 if it has none.
pub fn programs() -> u32 {
    let mut first = 0;
    // SAFETY: the list has room for the one id that is asked for.
    unsafe { GetConsoleProcessList(&raw mut first, 1) }
}

/// Whether the standard error is a file, a pipe or a socket, which Windows counts as a pipe.
pub fn is_stderr_redirected() -> bool {
    // SAFETY: neither call reads through a pointer, and a missing handle has an unknown type.
    let kind = unsafe { GetFileType(GetStdHandle(STD_ERROR_HANDLE)) };
    matches!(kind, FILE_TYPE_DISK | FILE_TYPE_PIPE)
}
