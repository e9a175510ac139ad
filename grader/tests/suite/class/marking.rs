//! The class's page as a place to mark in, in a real browser.

use super::*;
use crate::{
    add,
    browser::{Browser, CHROMIUM},
};

pub fn tests(suite: &mut Suite) {
    add!(suite, [CHROMIUM]; a_class_is_marked_from_its_page, a_class_of_300_sorts_and_filters);
}

const MARKUP: &str = "</script><img id=planted src=x onerror=\"document.title='run'\"><!--";
const NAMES: &str = "#everyone tbody td:first-child";

fn a_class_is_marked_from_its_page() {
    let lab = small_lab(Device::Cpu);
    let own = copies::in_own_words(&Work::solved(&lab));
    own.hand_in(&lab, "test-a");
    disguise::renamed(&own).hand_in(&lab, "test-b");
    let third = Work::seeded(&lab, "third").with("kernel.cu", "int count = 0;", &format!("int count = 0; // {MARKUP}"));
    third.with_file("notes.html", MARKUP).with_file("data.bin", "").hand_in(&lab, "test-c");
    Work::solved(&lab).with("kernel.cu", "offset >= size", "offset > size").hand_in(&lab, "=test, \"d\"");
    std::fs::create_dir(lab.path("class/test-e")).unwrap();
    lab.write("out/overrides.csv", "student,exercise,score,comment,use\ntest-a,tp0,5.5,kept,kernel.cu\n");
    Graded::class(&lab);

    let mut page = Browser::open(&lab, "out/index.html");
    assert_eq!(page.texts("#counts"), ["5 rows: 3 to review, and 1 handed in nothing."]);
    assert_eq!(page.texts("#everyone th")[..5], ["Student", "Id", "Exercise", "Status", "Mark"]);
    assert_eq!(page.value("getComputedStyle($('#everyone td:nth-child(2)')).whiteSpace"), "nowrap");

    page.click("#everyone a[data-report*=test-c]");
    assert_eq!(page.texts("#name"), ["test-c · tp0"]);
    assert_eq!(page.texts("#code .flagged .number"), ["9"]);
    assert_eq!(page.texts("#code .annotation"), ["third, 0 of 1: the bug is still there."]);
    assert!(page.texts("#unplaced p")[0].contains("1/3 of the pixels") && page.texts("#reasons tr").len() == 6);
    assert!(page.texts("#changes .added").iter().any(|line| line.contains(MARKUP)));
    assert_eq!(
        (page.texts("#attachments li"), page.texts("#attachments a")),
        (vec!["data.bin".into(), "notes.html".into()], vec!["notes.html".into()])
    );
    let (link, frame) =
        (page.value("$('#attachments a').getAttribute('href')"), page.value("$('iframe').getAttribute('src')"));
    assert!(
        link.as_str().unwrap().ends_with(".txt")
            && lab.read(&format!("out/{}", link.as_str().unwrap())).ends_with(MARKUP)
    );
    assert_eq!(frame, "students/test-c/tp0.html#pictures");
    assert_eq!(page.value("[document.title, !!$('#planted')]"), serde_json::json!(["Grades", false]));

    page.press(&["m"]);
    page.write("4,5");
    page.press(&["Escape", "c"]);
    page.write("-1, for \"k\"");
    page.press(&["Escape", "k"]);
    assert_eq!(page.texts("#copies summary"), ["test-a: 100% alike, names aside"]);
    assert!(page.texts("#copies .sides > div:last-child .shared").iter().any(|line| line.contains("bottom - top")));
    page.press(&["ArrowLeft", "ArrowLeft", "m"]);
    assert!(page.texts("#code .annotation").concat().contains("one past"), "{:?}", page.texts("#code .annotation"));
    page.write("7");
    page.reload();
    page.click("#download");
    assert_eq!(page.value("[$('#mark').value, $('#mark').validity.valid]"), serde_json::json!(["7", false]));
    page.value("$('#mark').select()");
    page.write("2");
    page.press(&["Escape", "Escape"]);
    page.reload();
    assert_eq!(page.texts("#everyone .typed .score"), ["2 of 6 (yours)", "4.5 of 6 (yours)"]);

    page.click("#download");
    wait_until("the download", || lab.path("downloads/overrides.csv").exists());
    std::fs::rename(lab.path("downloads/overrides.csv"), lab.path("out/overrides.csv")).unwrap();
    assert!(lab.read("out/overrides.csv").contains("\ntest-a,tp0,5.5,kept,kernel.cu\n"));
    let graded = Graded::class(&lab);
    graded.gives("test-c", "fail 4.5 third").gives("test-a", "pass 5.5");
    assert_eq!(graded.score("=test, \"d\""), 2.0);
    assert_eq!(graded.of("test-c")["remarks"][0], "from your instructor: -1, for \"k\"");
    page.reload();
    assert_eq!((page.texts("#unsaved").len(), page.value("localStorage.length")), (0, 0.into()));
}

fn a_class_of_300_sorts_and_filters() {
    let lab = Lab::cpp_course(Device::Cpu);
    let right = lab.read("solutions/vector-add/kernel.cu");
    let (host, wrong) = (lab.read("solutions/vector-add/host.cu"), right.replace("i < n", "i <= n"));
    let mut sheet = String::from("Identifier,Full name,Grade,Maximum Grade\n");
    for number in 1..=302 {
        sheet += &format!("Participant {number},Test {number},,20\n");
        for (name, text) in [("host.cu", &host), ("kernel.cu", if number % 3 == 0 { &wrong } else { &right })] {
            let folder = if number > 300 { "elsewhere" } else { "class" };
            lab.write(&format!("{folder}/Test {number}_{number}_assignsubmission_file/{name}"), text);
        }
    }
    sheets::filled(&lab, sheet, "--exercise vector-add");

    let mut page = Browser::open(&lab, "out/index.html");
    assert_eq!(page.texts("#counts"), ["302 rows: 0 to review, and 2 handed in nothing."]);
    page.click("#everyone th:first-child button");
    assert_eq!(page.texts(NAMES)[..3], ["Test 1", "Test 2", "Test 3"]);
    page.click("#everyone th:nth-child(5) button");
    assert_eq!(page.texts(NAMES)[..4], ["Test 301", "Test 302", "Test 3", "Test 6"]);
    page.press(&["/"]);
    page.write("FAIL 29");
    assert_eq!(page.texts(NAMES), ["Test 129", "Test 291", "Test 294", "Test 297"]);
    page.press(&["Escape", "j", "j"]);
    assert_eq!(
        (page.texts("#name"), page.texts("#position")),
        (vec!["Test 291 · vector-add".into()], vec!["2 of 4".into()])
    );
    assert!(page.texts("#standing")[0].contains("15 of 20 in the sheet"));
}
