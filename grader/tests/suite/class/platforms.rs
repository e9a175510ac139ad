//! Canvas and Moodle as their sources have them, lateness, and edits of the worksheet.

use super::{
    sheets::{column, filled},
    *,
};
use crate::add;

pub fn tests(suite: &mut Suite) {
    add!(suite, []; canvas_names_find_their_rows_or_none, canvas_cells_that_are_not_ours_stay_as_they_are, moodle_groups_and_names_find_their_rows_or_none,
        moodle_sheets_are_read_in_german_and_spanish, lateness_is_shown_and_costs_what_the_course_says, edits_of_the_worksheet_are_kept,
        workbooks_rounded_ids_and_totals);
}

/// An exercise of five points with one editable file, and work that earns 4 and 5.
fn invert() -> (Lab, [String; 2]) {
    let lab = Lab::cpp_course(Device::Cpu);
    let right = lab.read("solutions/invert/kernel.cu");
    (lab, [right.replace("255 -", "256 -"), right])
}

fn marks(lab: &Lab, sheet: impl AsRef<[u8]>, index: usize) -> Vec<String> {
    column(&filled(lab, sheet, "--exercise invert"), index).into_iter().map(String::from).collect()
}

fn notes(lab: &Lab) -> String {
    Graded::read(lab, "out").document["notes"].to_string()
}

fn canvas_names_find_their_rows_or_none() {
    let (lab, [four, five]) = invert();
    let zipped = zip(&[("kernel.cu".into(), five.clone().into())]);
    lab.write("class/testa_101_901_kernel-0f8fad5b-d9cb-469f-a165-70867728950e.cu", &four);
    lab.write("class/team_b_102_902_kernel.cu", &five);
    lab.write("class/team_1_103_903_kernel.cu", &four);
    lab.write("class/team_2_104_904_work.zip", &zipped);
    lab.write("class/teste_105_905_2026_work.zip", &zipped);
    let ids =
        [("1", "X"), ("2", "Y"), ("101", "A"), ("102", "B"), ("103", "C"), ("104", "D"), ("105", "E"), ("905", "Z")];
    let rows: String = ids.iter().map(|(id, name)| format!("Test,{name},{id},\n")).collect();
    let sheet = format!("LastName,FirstName,ID,Lab (7)\nPoints Possible,,,10\n{rows}");
    assert_eq!(marks(&lab, &sheet, 3), ["10", "", "", "8", "10", "8", "", "10", ""]);
    assert!(notes(&lab).contains("could be 104 or 2") && notes(&lab).contains("team_b"), "{}", notes(&lab));

    lab.write("anonymous/LATE_anon_aB3dE_901_kernel.cu", &four);
    lab.write("anonymous/anon_xY7zQ_902_kernel.cu", &five);
    lab.grader("grade anonymous --out blind --exercise invert --worksheet sheet.csv").exits(0).says("is anonymous");
    let graded = Graded::read(&lab, "blind");
    assert_eq!(graded.gives("anon_xY7zQ", "pass 5").of("anon_aB3dE")["late"], "late");
    assert_eq!(lab.read("blind/worksheet.csv"), sheet);
}

fn canvas_cells_that_are_not_ours_stay_as_they_are() {
    let (lab, [four, five]) = invert();
    lab.write("class/testa_101_901_work.rar", "Rar!");
    lab.write("class/testb_102_902_kernel.cu", four);
    lab.write("class/testc_103_903_kernel.cu", five);
    let sheet = "Student,ID,Notes,Lab (7)\nPoints Possible,,,10\n\"Test, A\",101,,7\n\"Test, B\",102,- ill,EX\n\"Test, C\",103,,\n";
    marks(&lab, sheet, 3);
    assert_eq!(lab.read("out/worksheet.csv"), sheet.replace("103,,", "103,,10"));
    assert!(
        notes(&lab).contains("no mark for testa yet") && notes(&lab).contains("(excused) for testb"),
        "{}",
        notes(&lab)
    );
}

fn moodle_groups_and_names_find_their_rows_or_none() {
    let (lab, [four, five]) = invert();
    for (folder, kernel) in [
        ("Group 1.12_71", &four),
        ("Group 11.2_72", &five),
        ("Ramp;D_15", &four),
        ("Renamed Team_16", &five),
        (". Test_17", &five),
    ] {
        lab.write(&format!("class/{folder}_assignsubmission_file/kernel.cu"), kernel);
    }
    let sheet = "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 11,Test A,Group 1.12,,10\n\
        Participant 12,Test B,Group 11.2,,10\nParticipant 13,Test C,R&D,,10\nParticipant 15,Test E,Team 5,,10\n\
        Participant 16,Test F,Team 6,,10\nParticipant 17,. Test,,,10\n";
    assert_eq!(marks(&lab, sheet, 3), ["8", "10", "8", "", "", "10"]);
    Graded::read(&lab, "out").flags("Renamed Team", "that of `Test F`");

    lab.write("out/overrides.csv", "student,exercise,score\nGroup 1.12,invert,1\n");
    let said = lab.grader("grade class --out out --exercise invert").exits(0).says("to Moodle before feedback.zip");
    said.says("worksheet.csv and feedback.zip").says("2 more in the sheet handed in nothing");
    assert_eq!(column(&rows(&lab.read("out/worksheet.csv")), 3)[..2], ["2", "10"]);
}

fn moodle_sheets_are_read_in_german_and_spanish() {
    let (lab, [four, _]) = invert();
    lab.write("class/Test A_11_assignsubmission_file/kernel.cu", four);
    for sheet in [
        "ID,Vollständiger Name,Bewertung,Bestwertung,Feedback als Kommentar\nTeilnehmer/in11,Test A,,\"10,00\",\n",
        "Identificador,Nombre completo,Calificación,Calificación máxima,Comentarios de retroalimentación\nParticipante11,Test A,,10,\n",
    ] {
        assert_eq!(
            filled(&lab, sheet, "--exercise invert")[1][2..],
            ["8", &rows(sheet)[1][3], "invert: 8 of 10; no points for value."]
        );
    }
}

const MOODLE: &str = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Feedback comments
Participant 11,Test A,Submitted for grading - 1 day 2 hours late,,,20,
Participant 12,Test B,Submitted for grading - 4 mins late,,,20,my own words
Participant 13,Test C,Submitted for grading,Team,,20,
Participant 14,Test D,Submitted for grading,Team,,20,
";

fn class_on_moodle() -> Lab {
    let (lab, [four, five]) = invert();
    for (folder, kernel) in [("Test A_11", &five), ("Test B_12", &four), ("Team_1", &five)] {
        lab.write(&format!("class/{folder}_assignsubmission_file/kernel.cu"), kernel);
    }
    lab
}

fn lateness_is_shown_and_costs_what_the_course_says() {
    let lab = class_on_moodle();
    assert_eq!(marks(&lab, MOODLE, 4), ["20", "16", "20", "20"]);
    assert_eq!(Graded::read(&lab, "out").of("Test A")["late"], "late by 1 d 2 h 0 min");
    let course = lab.read("exercises/course.toml");
    lab.write("exercises/course.toml", format!("{course}\n[late]\npercent_per_day = 10\ngrace_minutes = 5\n"));
    assert_eq!(marks(&lab, MOODLE, 4), ["16", "16", "20", "20"]);
    let graded = Graded::read(&lab, "out");
    let feedback = lab.read(&graded.gives("Test A", "pass 4").file_of("Test A", "html"));
    assert!(
        feedback.contains("16 of 20") && feedback.contains("costs 20% of the maximum") && !feedback.contains("4 of 5")
    );

    lab.write("canvas/testa_LATE_101_901_kernel.cu", lab.read("solutions/invert/kernel.cu"));
    Graded::run(&lab, "canvas --exercise invert", "other")
        .gives("testa", "pass 4.5")
        .flags("testa", "one day was counted");
    lab.edit("exercises/course.toml", "= 10", "= 110");
    lab.grader("grade class --out out").cannot_judge("course.toml", "from 0 to 100");
}

fn edits_of_the_worksheet_are_kept() {
    let lab = class_on_moodle();
    marks(&lab, MOODLE, 4);
    lab.edit("out/worksheet.csv", "hours late,,20,", "hours late,,13.37,");
    lab.edit(
        "out/worksheet.csv",
        "Test D,Submitted for grading,Team,20,20,invert: 20 of 20.",
        "Test D,,Team,11,20,did less",
    );
    lab.write("out/overrides.csv", "student,exercise,score,comment\nTest B,invert,,see me if i<n\n");
    for flags in ["", "--regrade"] {
        let sheet = filled(&lab, MOODLE, &format!("--exercise invert {flags}"));
        assert_eq!(column(&sheet, 4), ["13.37", "16", "20", "11"]);
        let comments = ["invert: 13.37 of 20.", "my own words see me if i&lt;n", "invert: 20 of 20.", "did less"];
        assert_eq!(column(&sheet, 6), comments);
    }
    Graded::read(&lab, "out").gives("Test A", "pass 3.34");
    assert!(notes(&lab).contains("for the ids 14 are kept"), "{}", notes(&lab));

    lab.edit("out/worksheet.csv", ",13.37,", ",21,");
    lab.grader("grade class --out out --exercise invert").cannot_judge("worksheet.csv:2", "from 0 to 20");
    lab.edit("out/worksheet.csv", ",21,", ",12,");
    lab.edit("out/grades.csv", ",3.34,", ",1,");
    lab.grader("grade class --out out --exercise invert")
        .cannot_judge("another in worksheet.csv", "take one of them back");
}

/// A workbook of one sheet. A cell that reads as a number is stored as one.
fn workbook(rows: &[Vec<String>]) -> Vec<u8> {
    let cell = |text: &String| match text.parse::<f64>() {
        Ok(_) => format!("<c><v>{text}</v></c>"),
        Err(_) => format!("<c t=\"inlineStr\"><is><t>{text}</t></is></c>"),
    };
    let rows: String =
        rows.iter().map(|row| format!("<row>{}</row>", row.iter().map(cell).collect::<String>())).collect();
    let relation = |kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!("<Relationships><Relationship Id=\"r1\" Type=\"{kind}\" Target=\"{target}\"/></Relationships>")
    };
    zip(&[
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", "<workbook><sheets><sheet name=\"Class\" r:id=\"r1\"/></sheets></workbook>".into()),
        ("xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/sheet1.xml")),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ]
    .map(|(name, text)| (name.into(), text.into())))
}

fn workbooks_rounded_ids_and_totals() {
    let lab = class_on_moodle();
    let with_total = format!("Marks,\n{MOODLE}Total,,,,76,,\n");
    assert_eq!(filled(&lab, workbook(&rows(&with_total)), "--exercise invert"), {
        assert!(notes(&lab).contains("sheet.csv:7: this row looks like a total"), "{}", notes(&lab));
        filled(&lab, MOODLE, "--exercise invert")
    });
    // The digits at the end of a rounded number are no participant's.
    assert_eq!(marks(&lab, MOODLE.replace("Participant 11", "2.20123E+11"), 4), ["", "16", "20", "20"]);
    assert!(notes(&lab).contains("has rounded the id `2.20123E+11`"), "{}", notes(&lab));

    lab.write("roster.xlsx", workbook(&rows("Name,ID\nTest A,220123456789\nTest B,220123456790\nTotal,2\n")));
    lab.grader("handout labs --only invert --roster roster.xlsx").exits(0).says("2 labs").says("looks like a total");
    assert!(lab.path("labs/220123456790").is_dir());
    lab.write("roster.csv", "ID\n2.20123E+11\ntest-2\n");
    lab.grader("handout more --only invert --roster roster.csv")
        .exits(0)
        .says("roster.csv:2: a spreadsheet has rounded");
    lab.write("roster.csv", "ID\n2.20123E+11\n2.20123E+11\n");
    lab.grader("handout none --only invert --roster roster.csv")
        .cannot_judge("has rounded the id", "make that column text");
}
