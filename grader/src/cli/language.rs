//! Chooses the language of this process and of the graders that it starts.

use super::Place;
use anyhow::{Result, anyhow};
use grader_lab::{Course, Lab};
use grader_model::Language;
use grader_report::text;
use grader_sys::files;
use std::{env, path::PathBuf};

const VARIABLE: &str = "GRADER_LANG";
/// Where a lab's own messages are, for a grader that is started outside the lab.
const MESSAGES_VARIABLE: &str = "GRADER_MESSAGES";

/// The flag comes first, then the variable, the course and the locale.
///
/// # Safety
/// The process must have no other thread, as this sets environment variables.
pub unsafe fn choose(place: &Place) -> Result<()> {
    let root = place.lab.clone().or_else(Lab::nearest);
    let language = (place.lang.clone())
        .or_else(|| env::var(VARIABLE).ok()?.parse().ok())
        // A command that needs the course says what is wrong with its file.
        .or_else(|| Course::read(root.as_ref()?).ok()?.language)
        .or_else(|| sys_locale::get_locale()?.parse().ok())
        .unwrap_or_else(Language::english);
    let in_lab = root.and_then(|root| root.join(format!("exercises/{}.ftl", language.code())).canonicalize().ok());
    let messages = in_lab.or_else(|| env::var_os(MESSAGES_VARIABLE).map(PathBuf::from));
    // SAFETY: the contract is this function's.
    unsafe {
        env::set_var(VARIABLE, language.code());
        messages.iter().for_each(|path| env::set_var(MESSAGES_VARIABLE, path));
    }
    language.clone().choose();

    let languages = grader_report::languages();
    if let Some(path) = messages {
        let added = grader_report::add_messages(files::read_text(&path)?);
        added.map_err(|line| anyhow!(text!("language-bad-messages", path = files::shown(&path), line)))?;
    } else if place.lang.is_some() && !languages.contains(&language.code()) {
        eprintln!("{}", text!("language-unknown", language, languages));
    }
    Ok(())
}
