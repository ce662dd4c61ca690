//! One binary, with code for each kind of CPU chosen at run time.
//!
//! Hot code is generic over a [`Cpu`] token and marked `#[inline(always)]`. [`Cpu::call`] is the
//! only real function boundary in it, and compiles all that is inlined into it with the token's
//! instructions. A token exists only on a CPU that has them. Every backend gives the same results.
//!
//! ```
//! use rokade_chess::cpu::{Backend, Cpu, Task};
//! use rokade_chess::{Bitboard, Square};
//!
//! struct RookMobility(Square);
//!
//! impl Task for RookMobility {
//!     type Output = u32;
//!
//!     fn run<C: Cpu>(self, cpu: C) -> u32 {
//!         cpu.call(#[inline(always)] || cpu.rook_attacks(self.0, Bitboard::EMPTY).len())
//!     }
//! }
//!
//! assert_eq!(Backend::current().run(RookMobility(Square::new(3, 3))), 14);
//! ```

use std::sync::OnceLock;

use crate::{Bitboard, Square, attacks::multiply};

mod sealed {
    pub trait Sealed {}
}

/// Proof that the CPU has a set of instructions, and the operations that gain from them.
pub trait Cpu: Copy + sealed::Sealed {
    /// Runs `body` in a function of its own that may use this CPU's instructions.
    fn call<R>(self, body: impl FnOnce() -> R) -> R;

    /// The squares that a bishop attacks, the first occupied one of each ray included.
    #[inline(always)]
    fn bishop_attacks(self, from: Square, occupied: Bitboard) -> Bitboard {
        multiply::bishop(from, occupied)
    }

    /// The squares that a rook attacks, the first occupied one of each ray included.
    #[inline(always)]
    fn rook_attacks(self, from: Square, occupied: Bitboard) -> Bitboard {
        multiply::rook(from, occupied)
    }
}

/// Work that can be compiled for each kind of CPU.
pub trait Task {
    /// What the work gives.
    type Output;

    /// Does the work.
    fn run<C: Cpu>(self, cpu: C) -> Self::Output;
}

/// The token of any CPU.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl sealed::Sealed for Portable {}

impl Cpu for Portable {
    #[inline(never)]
    fn call<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }
}

/// A kind of code that this machine can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Pext(x86::Pext),
}

impl Backend {
    /// Every backend that this machine can run, the fastest last.
    pub fn available() -> Vec<Self> {
        #[allow(unused_mut, reason = "only x86-64 has a choice")]
        let mut backends = vec![Self(Kind::Portable)];
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = x86::Avx2::detect() {
            backends.extend([Self(Kind::Avx2(avx2)), Self(Kind::Pext(x86::Pext(avx2)))]);
            if x86::has_slow_pext() {
                backends.swap(1, 2);
            }
        }
        backends
    }

    /// The available backend that the environment variable `ROKADE_CPU` names, or else the fastest.
    pub fn current() -> Self {
        static CURRENT: OnceLock<Backend> = OnceLock::new();
        *CURRENT.get_or_init(|| {
            let wanted = std::env::var("ROKADE_CPU").unwrap_or_default();
            let backends = Self::available();
            let named =
                backends.iter().find(|backend| backend.name().eq_ignore_ascii_case(&wanted));
            named.or(backends.last()).copied().unwrap_or(Self(Kind::Portable))
        })
    }

    /// `portable`, `avx2` or `pext`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Kind::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Kind::Pext(_) => "pext",
        }
    }

    /// Runs `task` with this backend's token.
    pub fn run<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            Kind::Portable => task.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2(cpu) => task.run(cpu),
            #[cfg(target_arch = "x86_64")]
            Kind::Pext(cpu) => task.run(cpu),
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{Cpu, sealed::Sealed};
    use crate::{Bitboard, Square, attacks::pext};

    /// POPCNT, LZCNT, BMI1, BMI2 and AVX2, with sliding attacks by multiplication.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Avx2(());

    /// The same instructions, with sliding attacks by PEXT.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(super) struct Pext(pub(super) Avx2);

    impl Avx2 {
        pub(super) fn detect() -> Option<Self> {
            let present = is_x86_feature_detected!("popcnt")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("avx2");
            present.then_some(Self(()))
        }
    }

    /// Before Zen 3 (family 0x19), AMD's designs run PEXT in microcode, in hundreds of cycles.
    #[allow(unused_unsafe, reason = "`__cpuid` is safe only in recent compilers")]
    pub(super) fn has_slow_pext() -> bool {
        use std::arch::x86_64::__cpuid;
        // SAFETY: every x86-64 CPU has CPUID and its first two leaves.
        let (vendor, signature) = unsafe { (__cpuid(0).ebx, __cpuid(1).eax) };
        let family = (signature >> 8 & 0xF) + (signature >> 20 & 0xFF);
        // "AuthenticAMD" and "HygonGenuine".
        matches!(&vendor.to_le_bytes(), b"Auth" | b"Hygo") && family < 0x19
    }

    #[inline(never)]
    #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
    fn with_features<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    impl Sealed for Avx2 {}
    impl Sealed for Pext {}

    impl Cpu for Avx2 {
        #[inline(always)]
        fn call<R>(self, body: impl FnOnce() -> R) -> R {
            // SAFETY: only `detect` makes this token, after finding all of those features.
            unsafe { with_features(body) }
        }
    }

    impl Cpu for Pext {
        #[inline(always)]
        fn call<R>(self, body: impl FnOnce() -> R) -> R {
            self.0.call(body)
        }

        #[inline(always)]
        fn bishop_attacks(self, from: Square, occupied: Bitboard) -> Bitboard {
            // SAFETY: the token holds an `Avx2`, which proves BMI2.
            unsafe { pext::BISHOP[from.index()].attacks(occupied) }
        }

        #[inline(always)]
        fn rook_attacks(self, from: Square, occupied: Bitboard) -> Bitboard {
            // SAFETY: as above.
            unsafe { pext::ROOK[from.index()].attacks(occupied) }
        }
    }
}
