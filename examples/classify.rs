//! Fits on unlabelled samples, then classifies new ones, through a safe wrapper.
//!
//!     rustc --edition 2021 classify.rs $(pkg-config --libs-only-L rogsure)

/// The part of the C API that this program uses.
mod ffi {
    use std::os::raw::{c_char, c_int, c_void};

    pub type Status = c_int;
    pub type Handle = *mut c_void;

    pub const OK: Status = 0;
    pub const ERROR_OPTION: Status = 2;

    #[link(name = "rogsure")]
    extern "C" {
        pub fn rogsure_last_error() -> *const c_char;
        pub fn rogsure_data_create(samples: i64, data: *mut Handle) -> Status;
        pub fn rogsure_data_add_view_f64(
            data: Handle,
            values: *const f64,
            features: i64,
            row_stride: i64,
            column_stride: i64,
        ) -> Status;
        pub fn rogsure_data_free(data: Handle);
        pub fn rogsure_config_create(config: *mut Handle) -> Status;
        pub fn rogsure_config_set_int(config: Handle, name: *const c_char, value: i64) -> Status;
        pub fn rogsure_config_free(config: Handle);
        pub fn rogsure_fit(data: Handle, config: Handle, model: *mut Handle) -> Status;
        pub fn rogsure_model_uos(model: Handle, uos: *mut Handle) -> Status;
        pub fn rogsure_model_free(model: Handle);
        pub fn rogsure_uos_free(uos: Handle);
        pub fn rogsure_predictor_create(uos: Handle, config: Handle, out: *mut Handle) -> Status;
        pub fn rogsure_predict(
            predictor: Handle,
            data: Handle,
            labels: *mut i32,
            scores: *mut f64,
            samples: i64,
        ) -> Status;
        pub fn rogsure_predictor_free(predictor: Handle);
        pub fn rogsure_accuracy(
            truth: *const i32,
            labels: *const i32,
            samples: i64,
            accuracy: *mut f64,
        ) -> Status;
    }
}

mod rogsure {
    use crate::ffi::*;
    use std::{ffi::CStr, marker::PhantomData, ptr::null_mut};

    #[derive(Debug)]
    pub struct Error {
        pub status: Status,
        pub message: String,
    }

    fn check(status: Status) -> Result<(), Error> {
        if status == OK {
            return Ok(());
        }
        // The next failure on this thread overwrites the text, so copy it.
        let text = unsafe { CStr::from_ptr(rogsure_last_error()) };
        let message = text.to_string_lossy().into_owned();
        Err(Error { status, message })
    }

    type Free = unsafe extern "C" fn(Handle);

    struct Owned {
        raw: Handle,
        free: Free,
    }

    impl Owned {
        fn new(free: Free, create: impl FnOnce(*mut Handle) -> Status) -> Result<Self, Error> {
            let mut raw = null_mut();
            check(create(&mut raw))?;
            Ok(Self { raw, free })
        }
    }

    impl Drop for Owned {
        fn drop(&mut self) {
            unsafe { (self.free)(self.raw) }
        }
    }

    /// Borrows its views, because the library keeps pointers to them.
    pub struct Data<'a> {
        handle: Owned,
        samples: usize,
        views: PhantomData<&'a [f64]>,
    }

    impl<'a> Data<'a> {
        pub fn new(samples: usize) -> Result<Self, Error> {
            Ok(Self {
                handle: Owned::new(rogsure_data_free, |out| unsafe {
                    rogsure_data_create(samples as i64, out)
                })?,
                samples,
                views: PhantomData,
            })
        }

        pub fn with_view<const N: usize>(self, rows: &'a [[f64; N]]) -> Result<Self, Error> {
            assert_eq!(rows.len(), self.samples);
            let (data, values, width) = (self.handle.raw, rows.as_ptr().cast(), N as i64);
            check(unsafe { rogsure_data_add_view_f64(data, values, width, width, 1) })?;
            Ok(self)
        }
    }

    pub struct Predictor(Owned);

    impl Predictor {
        pub fn fit(data: &Data, clusters: i64) -> Result<Self, Error> {
            unsafe {
                let config = Owned::new(rogsure_config_free, |out| rogsure_config_create(out))?;
                let name = "clusters\0".as_ptr().cast();
                check(rogsure_config_set_int(config.raw, name, clusters))?;
                let model = Owned::new(rogsure_model_free, |out| {
                    rogsure_fit(data.handle.raw, config.raw, out)
                })?;
                let uos = Owned::new(rogsure_uos_free, |out| rogsure_model_uos(model.raw, out))?;
                Ok(Self(Owned::new(rogsure_predictor_free, |out| {
                    rogsure_predictor_create(uos.raw, null_mut(), out)
                })?))
            }
        }

        pub fn predict(&mut self, data: &Data) -> Result<Vec<i32>, Error> {
            let mut labels = vec![0; data.samples];
            let (out, count) = (labels.as_mut_ptr(), data.samples as i64);
            check(unsafe { rogsure_predict(self.0.raw, data.handle.raw, out, null_mut(), count) })?;
            Ok(labels)
        }
    }

    pub fn accuracy(truth: &[i32], labels: &[i32]) -> Result<f64, Error> {
        assert_eq!(truth.len(), labels.len());
        let (count, mut share) = (truth.len() as i64, 0.0);
        check(unsafe { rogsure_accuracy(truth.as_ptr(), labels.as_ptr(), count, &mut share) })?;
        Ok(share)
    }
}

use rogsure::{Data, Error, Predictor};

/// One sensor: each kind of source is a tone of its own pitch, at any phase. That is a plane.
fn observe<const N: usize>(kinds: &[i32]) -> Vec<[f64; N]> {
    let tone = |(phase, &kind): (usize, &i32)| {
        std::array::from_fn(|time| (0.5 * f64::from(kind + 1) * time as f64 + phase as f64).sin())
    };
    kinds.iter().enumerate().map(tone).collect()
}

fn main() -> Result<(), Error> {
    const KINDS: i32 = 4;
    const SEEN: usize = 200;
    let kinds: Vec<i32> = (0..300).map(|sample| sample % KINDS).collect();
    let (audio, magnetic) = (observe::<30>(&kinds), observe::<50>(&kinds));
    let seen = Data::new(SEEN)?
        .with_view(&audio[..SEEN])?
        .with_view(&magnetic[..SEEN])?;
    let fresh = Data::new(kinds.len() - SEEN)?
        .with_view(&audio[SEEN..])?
        .with_view(&magnetic[SEEN..])?;

    match Predictor::fit(&seen, -1) {
        Err(error) if error.status == ffi::ERROR_OPTION => println!("refused: {}", error.message),
        Err(error) => return Err(error),
        Ok(_) => panic!("a negative number of clusters was accepted"),
    }

    let labels = Predictor::fit(&seen, KINDS.into())?.predict(&fresh)?;
    let accuracy = rogsure::accuracy(&kinds[SEEN..], &labels)?;
    println!("accuracy: {accuracy}");
    assert!(accuracy > 0.95);
    Ok(())
}
