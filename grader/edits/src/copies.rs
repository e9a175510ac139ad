//! Finds submissions that are identical, or alike after renaming, in what their authors were not given.
//!
//! As MOSS and Dolos do, it compares *k-grams*, runs of tokens in which the declared names are masked. The files are
//! small, so all k-grams are kept, and none is winnowed out.

use crate::{Listing, Token};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
};

/// A token counts as given if it lies in a run of this many that the given code has too.
const GIVEN_RUN: usize = 7;
/// The length of the runs that are compared.
const SHARED_RUN: usize = 10;
/// Work is alike if it shares at least this many of its own tokens, and if those are this share of the shorter's own.
const LEAST_SHARED: (usize, f64) = (30, 0.7);
/// Identical work counts if it has this many tokens of its own, or this many words that no given file has.
const LEAST_OWN: (usize, usize) = (12, 3);
/// A run is an idiom if more submissions have it than this number, and than this share of the class.
const MOST_HOLDERS: (usize, f64) = (10, 0.2);

/// The starters, and whatever else anyone may have arrived at alone.
#[derive(Default)]
pub struct Given {
    runs: HashSet<u64>,
    words: HashSet<String>,
}

/// What one submission has of its own.
pub struct Fingerprint {
    /// Of the text without its blanks.
    digest: u64,
    own_words: usize,
    /// The file and the line of each token that is its own, by the token's index.
    own: BTreeMap<usize, (usize, u32)>,
    /// Each run that has such a token, with the indices at which it starts.
    runs: HashMap<u64, Vec<usize>>,
}

/// Two submissions, by their indices.
pub struct Pair {
    pub sides: [usize; 2],
    pub is_identical: bool,
    /// The share of the shorter one's own code that the other has too.
    pub share: f64,
    /// For each side, the lines that they have in common, each with the index of its file.
    pub lines: [BTreeSet<(usize, u32)>; 2],
}

fn digest<'a>(parts: impl Iterator<Item = &'a str>) -> u64 {
    let mut hasher = DefaultHasher::new();
    parts.for_each(|part| part.hash(&mut hasher));
    hasher.finish()
}

fn runs(tokens: &[Token], len: usize) -> impl Iterator<Item = u64> {
    tokens.windows(len).map(|run| digest(run.iter().map(Token::shape)))
}

fn words<'a>(files: &[(&str, &'a str)]) -> HashSet<&'a str> {
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
    files.iter().flat_map(|(_, text)| text.split(is_gap)).filter(|word| word.starts_with(char::is_alphabetic)).collect()
}

impl Given {
    /// Each file is a name and a text.
    pub fn add(&mut self, files: &[(&str, &str)]) {
        self.runs.extend(runs(&Listing::of(files.iter().copied()).tokens, GIVEN_RUN));
        self.words.extend(words(files).into_iter().map(String::from));
    }

    pub fn fingerprint(&self, files: &[(&str, &str)]) -> Fingerprint {
        let tokens = Listing::of(files.iter().copied()).tokens;
        let mut is_own: Vec<_> = tokens.iter().map(|token| !token.text.is_empty()).collect();
        for (start, _) in runs(&tokens, GIVEN_RUN).enumerate().filter(|(_, run)| self.runs.contains(run)) {
            is_own[start..start + GIVEN_RUN].fill(false);
        }
        let mut own_runs = HashMap::<_, Vec<_>>::new();
        for (start, run) in runs(&tokens, SHARED_RUN).enumerate() {
            if is_own[start..start + SHARED_RUN].contains(&true) {
                own_runs.entry(run).or_default().push(start);
            }
        }
        let own = tokens.iter().enumerate().filter(|&(index, _)| is_own[index]);
        Fingerprint {
            digest: digest(files.iter().flat_map(|(_, text)| text.split_whitespace())),
            own_words: words(files).into_iter().filter(|word| !self.words.contains(*word)).count(),
            own: own.map(|(index, token)| (index, (token.file, token.line))).collect(),
            runs: own_runs,
        }
    }
}

impl Fingerprint {
    pub fn own_tokens(&self) -> usize {
        self.own.len()
    }

    /// Its own tokens that lie in any of these runs.
    fn covered_by<'a>(&self, runs: impl Iterator<Item = &'a u64>) -> BTreeMap<usize, (usize, u32)> {
        let starts = runs.filter_map(|run| self.runs.get(run)).flatten();
        starts.flat_map(|&start| self.own.range(start..start + SHARED_RUN)).map(|(&index, &at)| (index, at)).collect()
    }
}

/// The pairs that are identical or alike, the most alike first.
pub fn find(all: &[&Fingerprint]) -> Vec<Pair> {
    let mut holders = HashMap::<u64, Vec<usize>>::new();
    for (index, own) in all.iter().enumerate() {
        own.runs.keys().for_each(|&run| holders.entry(run).or_default().push(index));
    }
    let most = MOST_HOLDERS.0.max((MOST_HOLDERS.1 * all.len() as f64) as usize);
    holders.retain(|_, holders| holders.len() <= most);
    let unusual: Vec<_> =
        all.iter().map(|own| own.covered_by(own.runs.keys().filter(|run| holders.contains_key(run))).len()).collect();

    let mut pairs = Vec::new();
    for (first, own) in all.iter().enumerate() {
        let mut shared = BTreeMap::<usize, Vec<u64>>::new();
        for (run, others) in own.runs.keys().filter_map(|run| holders.get_key_value(run)) {
            others
                .iter()
                .filter(|&&other| other > first)
                .for_each(|&other| shared.entry(other).or_default().push(*run));
        }
        let is_telling = own.own.len() >= LEAST_OWN.0 || own.own_words >= LEAST_OWN.1;
        for (second, other) in all.iter().enumerate().skip(first + 1) {
            let sides = [first, second];
            if is_telling && own.digest == other.digest {
                let lines = [own, other].map(|side| side.own.values().copied().collect());
                pairs.push(Pair { sides, is_identical: true, share: 1.0, lines });
                continue;
            }
            let Some(runs) = shared.get(&second) else { continue };
            let covered = [own, other].map(|side| side.covered_by(runs.iter()));
            let count = covered[0].len().min(covered[1].len());
            let share = count as f64 / unusual[first].min(unusual[second]).max(1) as f64;
            if count >= LEAST_SHARED.0 && share >= LEAST_SHARED.1 {
                let lines = covered.map(|tokens| tokens.into_values().collect());
                pairs.push(Pair { sides, is_identical: false, share, lines });
            }
        }
    }
    pairs.sort_by(|a, b| b.is_identical.cmp(&a.is_identical).then(b.share.total_cmp(&a.share)));
    pairs
}
