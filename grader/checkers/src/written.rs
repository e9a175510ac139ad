//! Who last wrote each byte of an allocation. This outlives a launch, and does not change during one.

use crate::pages::{PAGE, Page, extent, is_uniform, pieces};
use std::ops::Range;

/// The values of a byte's flag.
pub const UNWRITTEN: u8 = 0;
/// The host has written the byte, or has fetched it since a kernel did.
pub const BY_HOST: u8 = 1;
pub const BY_KERNEL: u8 = 2;

/// One flag for each byte.
#[derive(Clone, Debug, PartialEq)]
pub struct Written {
    len: usize,
    pages: Vec<Page>,
}

impl Written {
    /// For memory that can be written unseen. It has no flags, and counts as written throughout.
    pub const UNTRACKED: Self = Self { len: 0, pages: Vec::new() };

    /// Nothing is written yet.
    pub fn new(len: usize) -> Self {
        Self { len, pages: vec![Page::Uniform(UNWRITTEN); len.div_ceil(PAGE)] }
    }

    fn tracked(&self, offsets: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> + use<> {
        pieces(offsets.start..offsets.end.min(self.len), PAGE)
    }

    pub fn set(&mut self, offsets: Range<usize>, flag: u8) {
        for (number, part) in self.tracked(offsets) {
            let (len, page) = (extent(number, self.len).len(), &mut self.pages[number]);
            match *page {
                Page::Uniform(old) if old != flag && part.len() < len => *page = Page::Mixed(vec![old; len].into()),
                Page::Uniform(_) => *page = Page::Uniform(flag),
                Page::Mixed(_) => {}
            }
            if let Page::Mixed(flags) = page {
                flags[part].fill(flag);
                if is_uniform(flags) {
                    *page = Page::Uniform(flag);
                }
            }
        }
    }

    #[inline]
    pub fn has_unwritten(&self, offsets: Range<usize>) -> bool {
        self.tracked(offsets).any(|(number, part)| match &self.pages[number] {
            Page::Uniform(flag) => *flag == UNWRITTEN,
            Page::Mixed(flags) => flags[part].contains(&UNWRITTEN),
        })
    }

    /// The longest runs of equal flags among these offsets, in order.
    pub fn runs(&self, offsets: Range<usize>) -> Vec<(Range<usize>, u8)> {
        let mut runs: Vec<(Range<usize>, u8)> = Vec::new();
        let mut add = |len: usize, flag: u8| match runs.last_mut() {
            Some((run, same)) if *same == flag => run.end += len,
            last => {
                let start = last.map_or(offsets.start, |(run, _)| run.end);
                runs.push((start..start + len, flag));
            }
        };
        for (number, part) in self.tracked(offsets.clone()) {
            match &self.pages[number] {
                Page::Uniform(flag) => add(part.len(), *flag),
                Page::Mixed(flags) => flags[part].chunk_by(u8::eq).for_each(|run| add(run.len(), run[0])),
            }
        }
        runs
    }
}
