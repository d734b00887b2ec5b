use fearless_simd::Level;

/// The vector instructions in use. All arithmetic on them is integer, so all kernels agree.
#[derive(Clone, Copy, Debug)]
pub struct Kernels {
    name: &'static str,
    level: Level,
}

impl Kernels {
    pub fn best() -> Kernels {
        Kernels::available()[0]
    }

    /// What this processor can run, fastest first. The last is `portable`.
    pub fn available() -> Vec<Kernels> {
        let mut all = Vec::new();
        #[cfg(target_arch = "x86_64")]
        {
            let detected = Level::new();
            all.extend(
                detected.as_avx512().map(|simd| Kernels { name: "avx512", level: Level::Avx512(simd) }),
            );
            all.extend(detected.as_avx2().map(|simd| Kernels { name: "avx2", level: Level::Avx2(simd) }));
        }
        all.push(Kernels { name: "portable", level: Level::baseline() });
        all
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    #[inline]
    pub fn level(self) -> Level {
        self.level
    }
}

/// Runs `$body` compiled for the given [`Kernels`], with `$simd` as their token. Unlike
/// `fearless_simd::dispatch!` it leaves out SSE4.2, which would slow every build for the sake of old processors.
#[macro_export]
macro_rules! with_kernels {
    ($kernels:expr, $simd:ident => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        match $kernels.level() {
            fearless_simd::Level::Avx512($simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body),
            fearless_simd::Level::Avx2($simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body),
            other => {
                let $simd = other.as_sse2().expect("every x86-64 has SSE2");
                $crate::out_of_line(|| $body)
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!($kernels.level(), $simd => $body)
    }};
}

/// Keeps rarely used code, and its stack frame, out of its caller.
#[doc(hidden)]
#[inline(never)]
pub fn out_of_line<R>(body: impl FnOnce() -> R) -> R {
    body()
}
