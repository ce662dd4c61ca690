//! The system's allocator, and for `serve` mimalloc.
//!
//! A loaded coordinator runs faster on mimalloc's huge pages. In a worker they would only hold
//! some 40 MB more, so the choice is made when the command is known.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mimalloc::MiMalloc;

#[global_allocator]
static ALLOCATOR: Either = Either;
static FAST: AtomicBool = AtomicBool::new(false);

/// For the rest of the process. Call it before any other thread starts.
pub(crate) fn prefer_speed() {
    FAST.store(true, Relaxed);
}

struct Either;

impl Either {
    fn for_new() -> &'static dyn GlobalAlloc {
        if FAST.load(Relaxed) { &MiMalloc } else { &System }
    }

    fn owner(block: *mut u8) -> &'static dyn GlobalAlloc {
        // SAFETY: this only looks the address up in mimalloc's map of its pages.
        let is_fast =
            FAST.load(Relaxed) && unsafe { libmimalloc_sys::mi_is_in_heap_region(block.cast()) };
        if is_fast { &MiMalloc } else { &System }
    }
}

// SAFETY: each block goes back to the allocator that gave it, with the caller's promises.
unsafe impl GlobalAlloc for Either {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        unsafe { Self::for_new().alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        unsafe { Self::for_new().alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: see above.
        unsafe { Self::owner(block).dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: see above.
        unsafe { Self::owner(block).realloc(block, layout, size) }
    }
}
