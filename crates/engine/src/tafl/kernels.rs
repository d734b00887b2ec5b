use fearless_simd::Level;

/// The vector instructions that the engine uses. All arithmetic is integer, so all kernels agree.
#[derive(Clone, Copy, Debug)]
pub struct Kernels {
    name: &'static str,
    pub(super) level: Level,
}

impl Kernels {
    pub fn best() -> Kernels {
        Kernels::available()[0]
    }

    /// What this processor can run, fastest first. The last is `portable`.
    pub fn available() -> Vec<Kernels> {
        let mut all = Vec::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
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
}

/// Runs `$body` compiled for the given kernels, with `$simd` as their token. Unlike
/// `fearless_simd::dispatch!` it leaves out SSE4.2, which would add a third to the build for old processors.
macro_rules! with_kernels {
    ($kernels:expr, $simd:ident => $body:expr) => {{
        use fearless_simd::{Level, Simd};
        #[cfg(target_arch = "x86_64")]
        match $kernels.level {
            Level::Avx512($simd) => $simd.vectorize(#[inline(always)] || $body),
            Level::Avx2($simd) => $simd.vectorize(#[inline(always)] || $body),
            other => {
                let $simd = other.as_sse2().expect("every x86-64 has SSE2");
                $simd.vectorize(#[inline(always)] || $body)
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!($kernels.level, $simd => $body)
    }};
}

pub(super) use with_kernels;
