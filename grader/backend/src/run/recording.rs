//! Reads the file of a traced run, and gives its addresses lines and its buffers names.

use super::{
    Resolver,
    resolve::mapped,
    symbols::{Symbols, plain_name},
};
use anyhow::{Context, Result, ensure};
use grader_model::{
    phrase,
    protocol::trace::{BufferKind, MOST_BYTES, TRACE_FILE},
};
use grader_trace::Recording;
use std::{collections::HashMap, path::Path};

impl Resolver<'_> {
    /// A program that never calls the device leaves no file.
    pub(crate) fn recording(&self, folder: &Path) -> Result<Recording> {
        let path = folder.join(TRACE_FILE);
        let len = path.metadata().map_or(0, |file| file.len());
        ensure!(len <= MOST_BYTES, phrase!("explain-too-large", gibibytes = MOST_BYTES >> 30));
        let file = (len > 0).then(|| mapped(&path)).transpose()?;
        let mut run = Recording::parse(file.as_deref().unwrap_or_default()).context(phrase!("explain-damaged"))?;

        let (module, host) = (self.module.map(mapped).transpose()?, self.host.map(mapped).transpose()?);
        let (module, host) = (module.as_deref().and_then(Symbols::read), host.as_deref().and_then(Symbols::read));
        let mut places = HashMap::new();
        for call in &mut run.calls {
            let place = || self.place_call(&call.trace, module.as_ref(), host.as_ref());
            call.place.clone_from(places.entry(call.trace.clone()).or_insert_with(place));
        }
        if let Some(symbols) = module {
            run.sites.iter_mut().for_each(|(trace, place)| *place = symbols.place(trace));
            name_buffers(&mut run, &symbols);
        }
        Ok(run)
    }
}

/// A buffer is named after the first parameter that it is given as.
fn name_buffers(run: &mut Recording, symbols: &Symbols) {
    for launch in &mut run.launches {
        let (site, setup) = (Vec::from_iter(launch.setup.site), &mut launch.setup);
        setup.kernel = plain_name(&setup.kernel);
        for (index, argument) in setup.arguments.iter().enumerate() {
            if let Some(buffer) =
                argument.map(|(it, _)| &mut run.buffers[it as usize]).filter(|it| it.declared.is_none())
            {
                buffer.declared = symbols.typed_parameter(&site, index);
            }
        }
        for buffer in run.buffers.iter_mut().filter(|buffer| buffer.declared.is_none()) {
            buffer.declared = match &buffer.kind {
                BufferKind::Variable(symbol) | BufferKind::Shared(Some(symbol)) => {
                    symbols.typed_variable(&site, Some(&plain_name(symbol)))
                }
                BufferKind::Shared(None) if buffer.len > 0 => symbols.typed_variable(&site, None),
                _ => None,
            };
        }
    }
}
