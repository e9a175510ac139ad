//! The edits that are proposed for faulty code, and what is told of its lines.

use grader_edits::{
    Code, Edit, Switched, add_reversals, apply, changed_lines, feeding_lines, line_in, part_at, propose,
};
use grader_model::{
    mistake::{Idea, Purpose},
    significant_lines,
};

const KERNEL: &str = "#define TILE 16
__global__ void k(const float* in, float* out, int* count, int width, int height) {
    __shared__ float tile[TILE][TILE];
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    tile[threadIdx.y][threadIdx.x] = in[y * width + x];
    __syncthreads();

    float sum = 0;
    for (int i = 0; i < TILE; i++) sum += tile[i][threadIdx.x];
    out[y * width + x] = sum;
    atomicAdd(&(count[0]), 1);
}

void run(float* in, float* out, int* count, int width, int height) {
    dim3 block(TILE, TILE);
    dim3 grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
    k<<<grid, block>>>(in, out, count, width, height);
}
";

const HOST: &str = "fn run(n: u32, rows: u32) {
    let blocks = (n + 256 - 1) / 256;
    for pass in 0..rows {
        launch.arg(&input).arg(&mut output).arg(&n).arg(&rows);
    }
}
";

fn parsed(name: &str, text: &str) -> Code {
    Code::parse(name, text).unwrap()
}

fn squeezed(text: &str) -> String {
    significant_lines(text).into_iter().map(|(_, code)| code).collect()
}

/// The edit that turns the faulty text back into the right one.
fn mending(name: &str, right: &str, old: &str, new: &str) -> Option<Edit> {
    assert!(right.contains(old), "{old}");
    let faulty = right.replacen(old, new, 1);
    propose(&parsed(name, &faulty), &[]).into_iter().find(|edit| squeezed(&apply(&faulty, [edit])) == squeezed(right))
}

#[test]
fn each_kind_of_slip_is_undone_on_its_own_line() {
    for (old, new, line, idea) in [
        ("i < TILE", "i <= TILE", 12, Idea::Bound),
        ("width || y", "width && y", 6, Idea::Condition),
        ("sum +=", "sum =", 12, Idea::Update),
        ("#define TILE 16", "#define TILE 15", 1, Idea::Constant),
        ("+ threadIdx.y;", "+ threadIdx.x;", 5, Idea::Axis),
        ("blockDim.x", "gridDim.x", 4, Idea::Builtin),
        ("in[y * width", "in[y * height", 8, Idea::Variable),
        ("in[y * width + x]", "in[x * width + y]", 8, Idea::Order),
        (" + threadIdx.x;", ";", 4, Idea::MissingTerm),
        ("__syncthreads();", "", 9, Idea::Barrier),
        ("float sum = 0;", "float sum;", 11, Idea::InitialValue),
        ("float sum", "int sum", 11, Idea::Type),
        ("__shared__ ", "", 3, Idea::Sharing),
        ("atomicAdd(&(count[0]), 1)", "count[0]++", 14, Idea::Atomic),
        ("(width + TILE - 1) / TILE", "width / TILE", 19, Idea::Rounding),
        ("<<<grid, block>>>", "<<<block, grid>>>", 20, Idea::Order),
    ] {
        let found = mending("k.cu", KERNEL, old, new).map(|edit| (edit.line, edit.idea));
        assert_eq!(found, Some((line, idea)), "{new}");
    }
}

#[test]
fn slips_in_rust_are_undone_too() {
    for (old, new, line) in
        [("(n + 256 - 1) / 256", "n / 256", 2), ("0..rows", "0..=rows", 3), ("&n).arg(&rows", "&rows).arg(&n", 4)]
    {
        assert_eq!(mending("host.rs", HOST, old, new).map(|edit| edit.line), Some(line), "{new}");
    }
}

#[test]
fn only_what_the_compiler_must_know_needs_a_build_of_its_own() {
    let code = parsed("k.cu", KERNEL);
    let (edits, size) = (propose(&code, &[]), Switched::sizer(&code));
    let mut lines: Vec<_> = edits
        .iter()
        .filter(|edit| size(edit).is_none() && edit.idea != Idea::Placement)
        .map(|edit| edit.line)
        .collect();
    lines.sort_unstable();
    lines.dedup();
    assert_eq!(lines, [1, 3]);
}

#[test]
fn an_error_on_a_variants_line_blames_that_edit_alone() {
    let code = parsed("k.cu", KERNEL);
    let all = propose(&code, &[]);
    let edits: Vec<_> = all.iter().filter(|edit| edit.idea == Idea::Bound).collect();
    let switched = Switched::of(&code, &edits, 0);
    let line = switched.text.lines().position(|line| line.contains("i <= TILE")).unwrap() as u32 + 1;
    let blamed: Vec<_> =
        switched.blamed(line).iter().map(|&index| (edits[index].line, &edits[index].text[..])).collect();
    assert_eq!(blamed, [(12, "<=")]);
}

#[test]
fn no_cut_of_a_file_makes_it_panic() {
    let mut proposed = 0;
    for (name, text) in
        [("k.cu", KERNEL), ("host.rs", HOST), ("é.cu", "#define É é\r\n#define A\nvoid f() { if (é) ; x = -é; }")]
    {
        for cut in (0..text.len()).step_by(37).filter(|&cut| text.is_char_boundary(cut)) {
            for code in [&text[..cut], &text[cut..]].map(|part| parsed(name, part)) {
                let mut edits = propose(&code, &[]);
                add_reversals(&mut edits, text, &code, 1.0);
                edits.truncate(60);
                Switched::of(&code, &Vec::from_iter(&edits), 0);
                edits.iter().take(5).for_each(|edit| drop(part_at(&code, &edit.range)));
                proposed += edits.len();
            }
        }
    }
    assert!(proposed > 0);
}

#[test]
fn code_past_the_limits_is_not_parsed() {
    let deep = format!("int a = {}1{};", "(".repeat(5000), ")".repeat(5000));
    assert!(Code::parse("k.cu", &deep).is_none() && Code::parse("k.cu", &" ".repeat(300_000)).is_none());
}

#[test]
fn a_part_says_what_its_line_is_for_and_does_not_give_it_away() {
    let code = parsed("k.cu", KERNEL);
    for (text, function, purpose) in [
        ("blockDim.y", Some("k"), Purpose::Index),
        ("i < TILE", Some("k"), Purpose::Loop),
        ("x >= width", Some("k"), Purpose::Test),
        ("height + TILE", Some("run"), Purpose::Launch),
        ("16", None, Purpose::Setting),
    ] {
        let start = KERNEL.find(text).unwrap();
        let (part, line) =
            (part_at(&code, &(start..start + text.len())), KERNEL[..start].matches('\n').count() as u32 + 1);
        assert_eq!((part.function.as_deref(), part.purpose), (function, purpose), "{text}");
        assert!(part.lines[0] <= line && line <= part.lines[1] && part.lines[1] - part.lines[0] >= 4, "{part:?}");
    }
}

#[test]
fn a_line_is_fed_by_its_variables_and_its_guards() {
    assert_eq!(Vec::from_iter(feeding_lines(&parsed("k.cu", KERNEL), [8])), [1, 2, 3, 4, 5, 6, 8]);
}

#[test]
fn lines_are_matched_across_comments_and_indentation() {
    let edited = format!(
        "// Mine.\n\n{}",
        KERNEL.replace("    ", "\t").replace("i < TILE", "i <= TILE").replace("__syncthreads();", "")
    );
    assert_eq!(Vec::from_iter(changed_lines(KERNEL, &edited)), [11, 14]);
    assert_eq!([11, 14, 15].map(|line| line_in(KERNEL, &edited, line)), [Some(9), Some(12), Some(13)]);
}
