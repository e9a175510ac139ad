//! One case's inputs and parameters.

use crate::{Error, Image, Matrix, Result, Value};
use cudarc::nvrtc::Ptx;
use grader_protocol::{Breakage, Element, Run, Shape};
use std::{path::Path, sync::Mutex};

/// What the grader hands to a host for one run.
pub struct Case<'job> {
    run: &'job Run,
    kernel: Option<&'job Path>,
    /// The inputs are read beforehand, so that a run's time leaves the files out. The first use takes each one away.
    preloaded: Mutex<Vec<Option<Vec<u8>>>>,
}

impl<'job> Case<'job> {
    pub(crate) fn new(run: &'job Run, kernel: Option<&'job Path>) -> Self {
        let preloaded = run.inputs.iter().map(|(path, _)| std::fs::read(path).ok()).collect();
        Self { run, kernel, preloaded: Mutex::new(preloaded) }
    }

    /// The built `kernel.cu`, for `CudaContext::load_module`.
    pub fn kernel(&self) -> Ptx {
        Ptx::from_file(self.kernel.unwrap_or(Path::new("")))
    }

    /// The first input, as an image.
    #[track_caller]
    pub fn image(&self) -> Result<Image> {
        self.image_at(0)
    }

    /// The input at `index`, counted from 0, as an image.
    #[track_caller]
    pub fn image_at(&self, index: usize) -> Result<Image> {
        let (bytes, Shape { width, height, channels, .. }) = self.input(index, Element::U8)?;
        Ok(Image { width, height, channels, bytes })
    }

    /// The input at `index`, as a flat array.
    #[track_caller]
    pub fn array<T: Value>(&self, index: usize) -> Result<Vec<T>> {
        Ok(self.matrix(index)?.values)
    }

    /// The input at `index`, with its width and height.
    #[track_caller]
    pub fn matrix<T: Value>(&self, index: usize) -> Result<Matrix<T>> {
        let (bytes, shape) = self.input(index, T::ELEMENT)?;
        let values = bytemuck::pod_collect_to_vec(&bytes);
        Ok(Matrix { width: shape.width * shape.channels, height: shape.height, values })
    }

    /// A whole-number parameter of `exercise.toml`.
    #[track_caller]
    pub fn integer(&self, name: &str) -> Result<i32> {
        Ok(self.number(name)? as i32)
    }

    /// Any parameter of `exercise.toml`.
    #[track_caller]
    pub fn number(&self, name: &str) -> Result<f64> {
        match self.run.parameters.get(name) {
            Some(&value) => Ok(value),
            None => {
                let known: Vec<_> = self.run.parameters.keys().collect();
                Err(Error::new(format!("the exercise has no parameter `{name}`; it has {known:?}")))
            }
        }
    }

    #[track_caller]
    fn input(&self, index: usize, element: Element) -> Result<(Vec<u8>, Shape)> {
        let Some((path, shape)) = self.run.inputs.get(index) else {
            return Err(Error::new(format!("there is no input {index}: the case has {}", self.run.inputs.len())));
        };
        if shape.element != element {
            return Err(Error::new(format!("input {index} holds {:?} values, not {element:?}", shape.element)));
        }
        let preloaded = self.preloaded.lock().ok().and_then(|mut inputs| inputs[index].take());
        match preloaded.map_or_else(|| std::fs::read(path), Ok) {
            Ok(bytes) => Ok((bytes, *shape)),
            Err(cause) => {
                crate::broken(Breakage::CannotRead { path: path.display().to_string(), cause: cause.to_string() })
            }
        }
    }
}
