//! Finds how a program is built: by its Makefile, or else from its sources and what they include.

use super::{Program, Settings};
use crate::author::code;
use anyhow::{Result, ensure};
use grader_backend::options;
use grader_model::MAKEFILE;
use grader_report::text;
use grader_sys::pattern;
use std::{collections::BTreeSet, path::Path};

/// A header, and the library that it belongs to.
const LIBRARIES: [(&str, &str); 8] = [
    ("png.h", "png"),
    ("jpeglib.h", "jpeg"),
    ("zlib.h", "z"),
    ("tiffio.h", "tiff"),
    ("cublas_v2.h", "cublas"),
    ("cufft.h", "cufft"),
    ("curand.h", "curand"),
    ("cusparse.h", "cusparse"),
];

impl Program<'_, '_> {
    pub fn find_build(&mut self) -> Result<()> {
        let mut objection = None;
        if self.draft.given.solved.contains_key(MAKEFILE) {
            self.write()?;
            match grader_backend::recipe(&self.draft.machine.cache, &self.solution()?)? {
                Ok(options) => {
                    self.draft.guess(text!("new-built-by-make", files = options.inputs));
                    return Ok(());
                }
                Err(refusal) => objection = Some(grader_report::say(&refusal)),
            }
        }
        self.list_sources()?;
        let Settings { sources, flags, .. } = &self.settings;
        let words = [&sources[..], flags].concat().join(" ");
        self.draft.guess(text!("new-built-from", words, objection));
        self.write()
    }

    fn list_sources(&mut self) -> Result<()> {
        let (solved, code) = (&self.draft.given.solved, self.draft.given.code());
        let include = pattern(r#"(?m)^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)"#);
        let includes = solved.iter().flat_map(|(user, text)| {
            include.captures_iter(text).map(move |parts| (user, parts[1] == *"\"", parts[2].to_owned()))
        });
        let (mut included, mut flags) = (BTreeSet::new(), Vec::new());
        for (user, is_quoted, header) in includes {
            let is_beside = is_quoted && self.draft.path(user).with_file_name(&header).is_file();
            let own = solved.keys().find(|name| Path::new(name).ends_with(header.trim_start_matches(['.', '/'])));
            included.extend(own);
            let folder = own.filter(|_| !is_beside).and_then(|name| name.strip_suffix(&header)?.strip_suffix('/'));
            flags.extend(folder.map(|folder| format!("-I{folder}")));
            flags.extend(
                LIBRARIES.iter().find(|known| known.0 == header && own.is_none()).map(|known| format!("-l{}", known.1)),
            );
        }
        let sources: Vec<_> =
            solved.keys().filter(|name| options::is_source(name) && !included.contains(name)).cloned().collect();
        let with_main: Vec<_> = sources.iter().filter(|name| code::has_main(&solved[*name])).collect();
        ensure!(with_main.len() < 2, text!("new-several-mains", files = with_main));
        let declares_device_code =
            pattern(r"extern\s+(?:__device__|__constant__)|__device__[^;{}=()]*\([^;{}]*\)\s*;").is_match(&code);
        flags.extend(
            (declares_device_code && sources.iter().filter(|name| name.ends_with(".cu")).count() > 1)
                .then(|| "-rdc=true".into()),
        );
        for flag in flags {
            if !self.settings.flags.contains(&flag) {
                self.settings.flags.push(flag);
            }
        }
        self.settings.sources = sources;
        Ok(())
    }
}
