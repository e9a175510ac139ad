//! The class page's groups of students who share a mistake.

use super::*;
use crate::add;

pub fn tests(suite: &mut Suite) {
    add!(suite, []; students_are_grouped_by_the_line_and_kind_of_their_mistake);
}

fn students_are_grouped_by_the_line_and_kind_of_their_mistake() {
    let lab = small_lab(Device::Cpu);
    Work::seeded(&lab, "third").hand_in(&lab, "test-seeded");
    let slipped = Work::solved(&lab).with("kernel.cu", "nx <= x + radius", "nx < x + radius");
    slipped.hand_in(&lab, "test-slip");
    slipped.with("kernel.cu", "constexpr", "// Every line has moved.\n\nconstexpr").hand_in(&lab, "test-moved");
    Graded::class(&lab);

    let page = lab.read("out/index.html");
    let table = page.split_once("rows mistakes").unwrap().1.split_once("</table>").unwrap().0;
    let [_, _, slip, seeded] = table.split("<tr>").collect::<Vec<_>>()[..] else { panic!("{table}") };
    let line = format!("kernel.cu:{}", lab.line_of(KERNEL, "nx <= x + radius"));
    assert!(
        [&line, "a comparison", "test-slip", "test-moved", "nx &#60;= x"].iter().all(|part| slip.contains(part)),
        "{slip}"
    );
    assert!(seeded.contains("the seeded bug of third") && seeded.contains("test-seeded"), "{seeded}");
}
