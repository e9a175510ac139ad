//! The platforms' sheets, as people save them.

use super::*;
use crate::add;

pub fn tests(suite: &mut Suite) {
    add!(suite, []; a_moodle_worksheet_is_filled_however_it_was_saved, a_canvas_gradebook_is_filled, a_sheet_that_cannot_be_filled_says_why);
}

const MOODLE: &str = "\
Identifier,Full name,Group,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 11,Tést A,,Submitted,,20.00,\"Monday, 1 May\",
Participant 12,=Test B,,Submitted,7.00,20.00,-,
Participant 13,Test C,,No submission,1.00,20.00,-,kept
Participant 14,Test D,Team 1,Submitted,,20.00,-,my own words
Participant 15,Test E,Team 1,Submitted,,20.00,-,
";

fn class(lab: &Lab, folders: [&str; 3]) {
    let (third, solved) = (Work::at(lab, "third"), Work::solved(lab));
    third.hand_in(lab, folders[0]);
    third.hand_in(lab, &format!("{}/one", folders[1]));
    solved.hand_in(lab, &format!("{}/two", folders[1]));
    solved.hand_in(lab, folders[2]);
}

pub fn filled(lab: &Lab, sheet: impl AsRef<[u8]>, words: &str) -> Vec<Vec<String>> {
    lab.write("sheet.csv", sheet);
    Graded::run(lab, &format!("class --worksheet sheet.csv {words}"), "out");
    rows(lab.read("out/worksheet.csv").trim_start_matches('\u{feff}'))
}

pub fn column(rows: &[Vec<String>], index: usize) -> Vec<&str> {
    rows[1..].iter().map(|row| row[index].as_str()).collect()
}

fn a_moodle_worksheet_is_filled_however_it_was_saved() {
    let lab = small_lab(Device::Cpu);
    class(
        &lab,
        ["Tést A_11_assignsubmission_file", "=Test B_12_assignsubmission_file", "Team 1_13_assignsubmission_file"],
    );
    let plain = filled(&lab, MOODLE, "");
    assert_eq!(column(&plain, 4), ["10", "7.00", "1.00", "20", "20"]);
    assert_eq!(
        column(&plain, 7),
        ["tp0: 10 of 20; no points for third, half and passes.", "", "kept", "my own words", "tp0: 20 of 20."]
    );
    assert_eq!((plain[1][6].as_str(), plain[2][1].as_str()), ("Monday, 1 May", "'=Test B"));

    let separated = |separator: &str| rows(MOODLE).iter().map(|row| row.join(separator) + "\r\n").collect::<String>();
    let utf16: Vec<_> = format!("\u{feff}{}", separated("\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin: Vec<_> = separated(";").chars().map(|letter| letter as u8).collect();
    let titled =
        format!("\u{feff}Grades, autumn\n\n{}", MOODLE.replace("\nParticipant 13", "\n,,,,,,,\n\nParticipant 13"));
    for saved in [utf16, latin, titled.into()] {
        assert_eq!(filled(&lab, saved, ""), plain);
    }
    assert_eq!(
        filled(&lab, MOODLE.replacen("Identifier", "IDENTIFIER ", 1).replacen("Grade", "grade", 1), "")[1..],
        plain[1..]
    );
    let french = "Identifiant;Nom complet;Note;Note maximale;Feedback par commentaires\nParticipant11;Tést A;;12,50;\n";
    assert_eq!(filled(&lab, french, "")[1][2], "6,25");
}

fn a_canvas_gradebook_is_filled() {
    let lab = small_lab(Device::Cpu);
    class(&lab, ["login-a", "login-b", "login-c"]);
    let sheet = "Student,ID,SIS Login ID,Section,Quiz (7),Lab TP0 (8),Current Score\n    Points Possible,,,,5.00,50.00,(read only)\n\
        \"A, Test\",101,login-a,1,4,,80\n\"B, Test\",102,login-b,1,3,9,60\n\"D, Test\",104,login-d,1,2,9,40\n";
    let rows = filled(&lab, sheet, "");
    assert_eq!((column(&rows, 5), column(&rows, 4)), (vec!["50.00", "25", "9", "9"], vec!["5.00", "4", "3", "2"]));
    lab.grader("grade class --out out --worksheet sheet.csv").exits(0).says("no one row of the sheet fits login-c");
    assert_eq!(column(&filled(&lab, sheet, "--column quiz"), 4), ["5.00", "2.5", "3", "2"]);
    assert_eq!(lab.read("sheet.csv"), sheet);
    let reordered = "Lab (8),SIS Login ID,ID,Student\n50,,,Points possibles\n,login-a,101,Test A\n";
    assert_eq!(column(&filled(&lab, reordered, ""), 0), ["50", "25"]);
}

fn a_sheet_that_cannot_be_filled_says_why() {
    let lab = small_lab(Device::Cpu);
    Work::solved(&lab).hand_in(&lab, "a");
    for (sheet, cause, remedy) in [
        ("", "no header", "as it was downloaded"),
        ("PK\u{3}\u{4}\0\0", "is not text", "save the sheet as CSV"),
        ("Identifier,Full name,Grade\nParticipant 1,a,\n", "no column `Maximum Grade`", "points"),
        ("Identifier,Grade,Maximum Grade\nParticipant 1,,\"1,000\"\n", "sheet.csv:2", "write it as"),
        ("Student,ID,One (1),Two (2)\na,1,,\n", "which column", "--column"),
        ("Identifier,Grade,Maximum Grade\nParticipant 1,,10\n", "fits any submission", "this assignment's sheet"),
    ] {
        lab.write("sheet.csv", sheet);
        lab.grader("grade class --out out --worksheet sheet.csv").cannot_judge(cause, remedy);
    }
}
