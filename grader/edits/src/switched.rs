//! One file that holds many edits, of which the environment chooses some at run time.
//!
//! Each site asks which of its variants is chosen, and 0 is the code as it stands. `cuda/edits.cpp` answers in C++.

use crate::{
    Code, Edit,
    sites::{Form, Site, Sites},
};
use grader_model::protocol::{EDITS_VARIABLE, REACHED_VARIABLE};
use std::{collections::BTreeMap, ops::RangeInclusive};

/// The sites of one program are numbered below this.
pub const MOST_SITES: usize = 8192;
const CPP_HEAD: &str = "extern \"C\" { extern const unsigned short graderVariants[8192] \
    __attribute__((visibility(\"hidden\"))); bool graderReachesSite(int); }\n";

/// A site, and one of its variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub site: usize,
    pub variant: usize,
}

pub struct Switched {
    pub text: String,
    /// One for each edit that was given. An edit that has none needs a build of its own.
    pub choices: Vec<Option<Choice>>,
    /// The lines of each variant and of each whole site, with the indices of their edits. Inner ones come first.
    spans: Vec<(RangeInclusive<u32>, Vec<usize>)>,
}

struct Writer<'a> {
    code: &'a Code,
    edits: &'a [&'a Edit],
    /// The sites in the order of the text, with outer ones first. Each has its number and the indices of its edits.
    sites: std::iter::Peekable<std::vec::IntoIter<(Site, usize, Vec<usize>)>>,
    line: u32,
    switched: Switched,
}

impl Switched {
    /// Tells whether an edit can be chosen at run time, and if so how many bytes of code it adds.
    pub fn sizer(code: &Code) -> impl Fn(&Edit) -> Option<usize> {
        let sites = Sites::of(code);
        move |edit| sites.around(edit).map(|site| site.range.len() + edit.text.len())
    }

    /// The sites are numbered from `first_site` on, and there are no more of them than edits.
    pub fn of(code: &Code, edits: &[&Edit], first_site: usize) -> Self {
        let (finder, mut grouped) = (Sites::of(code), BTreeMap::new());
        for (index, site) in edits.iter().enumerate().filter_map(|(index, edit)| Some((index, finder.around(edit)?))) {
            let order = (site.range.start, site.depth, site.form.clone(), site.range.end);
            grouped.entry(order).or_insert((site, Vec::new())).1.push(index);
        }
        let numbered = grouped.into_values().zip(first_site..).map(|((site, edits), number)| (site, number, edits));
        let switched = Self { text: String::new(), choices: vec![None; edits.len()], spans: Vec::new() };
        let mut writer =
            Writer { code, edits, sites: Vec::from_iter(numbered).into_iter().peekable(), line: 1, switched };
        writer.push(if code.is_rust { "" } else { CPP_HEAD });
        writer.original(&Site { range: 0..code.text.len(), depth: 0, form: Form::Statement });
        if code.is_rust {
            writer.push(&rust_chooser());
        }
        writer.switched
    }

    /// The indices of the edits to drop for an error on this line of the text.
    pub fn blamed(&self, line: u32) -> &[usize] {
        let around = self.spans.iter().find(|(lines, _)| lines.contains(&line));
        let before = || self.spans.iter().rfind(|(lines, _)| *lines.end() < line);
        around.or_else(before).map_or(&[], |(_, edits)| edits)
    }
}

fn rust_chooser() -> String {
    format!(
        r#"
fn grader_edit_at(site: usize) -> usize {{
    if let Ok(path) = std::env::var("{REACHED_VARIABLE}") {{
        let file = std::fs::File::options().append(true).open(path);
        let _ = file.and_then(|mut file| std::io::Write::write_all(&mut file, format!("{{site}} ").as_bytes()));
    }}
    let chosen = std::env::var("{EDITS_VARIABLE}").unwrap_or_default();
    let numbers: Vec<usize> = chosen.split(' ').flat_map(str::parse).collect();
    numbers.chunks(2).find(|pair| pair[0] == site).map_or(0, |pair| pair[1])
}}
"#
    )
}

impl Writer<'_> {
    fn push(&mut self, text: &str) {
        self.line += text.matches('\n').count() as u32;
        self.switched.text.push_str(text);
    }

    /// The code of a site as it stands, with the sites inside it.
    fn original(&mut self, outer: &Site) {
        let (text, mut copied) = (&self.code.text, outer.range.start);
        while let Some((site, number, edits)) = self.sites.next_if(|(site, ..)| outer.holds(site)) {
            if site.range.start >= copied {
                self.push(&text[copied..site.range.start]);
                copied = site.range.end;
                self.site(&site, number, &edits);
            }
        }
        self.push(&text[copied..outer.range.end]);
    }

    fn site(&mut self, site: &Site, number: usize, edits: &[usize]) {
        self.push("\n");
        let first_line = self.line;
        if self.code.is_rust {
            // Of a `match` whose arms differ in type, rustc would report only one.
            let (head, open, close, tail) = match site.form {
                Form::Statement => ("{", "", "", "}"),
                _ => ("({ let grader_value; ", "grader_value = ", ";", " grader_value })"),
            };
            self.push(&format!("{head}match grader_edit_at({number}) {{"));
            for variant in 0..=edits.len() {
                let pattern = if variant == edits.len() { "_".into() } else { variant.to_string() };
                self.variant(
                    site,
                    (number, variant),
                    edits,
                    [&format!("{pattern} => {{ {open}"), &format!("{close} }}")],
                );
            }
            self.push(&format!("}}{tail}"));
        } else {
            let is_braced =
                matches!(site.form, Form::Arguments(_)) && self.code.text[site.range.start..].starts_with('{');
            let is_value = matches!(site.form, Form::Value(_) | Form::Arguments(_)) && !is_braced;
            self.push(if is_value { "(" } else { "{" });
            self.branches(site, number, edits, 0..=edits.len());
            self.push(if is_value { ")" } else { "}" });
        }
        self.switched.spans.push((first_line..=self.line, edits.into()));
        self.push("\n");
    }

    /// A binary search for the chosen one of these variants, which finds the original at once.
    fn branches(&mut self, site: &Site, number: usize, edits: &[usize], variants: RangeInclusive<usize>) {
        let (first, last) = variants.into_inner();
        if first == last {
            let (open, close) = match &site.form {
                Form::Value(Some(name)) => (format!("static_cast<{name}>(("), "))"),
                Form::Value(None) => ("(".into(), ")"),
                Form::Arguments(name) => (format!("decltype({name})"), ""),
                Form::Statement | Form::Tail | Form::Gap => ("{".into(), "}"),
            };
            return self.variant(site, (number, first), edits, [&open, close]);
        }
        let middle = if first == 0 { 0 } else { first.midpoint(last) };
        let test = match first {
            0 => format!("!graderVariants[{number}] || graderReachesSite({number})"),
            _ => format!("graderVariants[{number}] <= {middle}"),
        };
        let is_value = matches!(site.form, Form::Value(_) | Form::Arguments(_));
        self.push(&if is_value { format!("{test} ? (") } else { format!("if ({test}) {{") });
        self.branches(site, number, edits, first..=middle);
        self.push(if is_value { ") : (" } else { "} else {" });
        self.branches(site, number, edits, middle + 1..=last);
        self.push(if is_value { ")" } else { "}" });
    }

    /// Each variant has lines of its own, so that a compiler's error tells which it is about.
    fn variant(&mut self, site: &Site, (number, variant): (usize, usize), edits: &[usize], [open, close]: [&str; 2]) {
        self.push("\n");
        let first_line = self.line;
        self.push(open);
        let Some(&index) = variant.checked_sub(1).and_then(|position| edits.get(position)) else {
            self.original(site);
            return self.push(&format!("{close}\n"));
        };
        let (text, edit) = (&self.code.text, self.edits[index]);
        self.push(
            &[&text[site.range.start..edit.range.start], &edit.text, &text[edit.range.end..site.range.end]].concat(),
        );
        self.push(close);
        self.switched.spans.push((first_line..=self.line, vec![index]));
        self.switched.choices[index] = Some(Choice { site: number, variant });
        self.push("\n");
    }
}
