//! `grader lsp`, by its protocol and in real editors.

use crate::{Suite, add, support::*};
use grader_sys::process;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader},
    os::unix::process::CommandExt,
    process::{Child, ChildStdout, Stdio},
};

const KERNEL: &str = "exercises/vector-add/kernel.cu";

pub fn tests(suite: &mut Suite) {
    add!(suite, []; a_save_shows_findings_on_their_lines_until_they_are_mended, the_next_hint_is_a_code_action,
        a_wrong_output_marks_no_line, a_save_cuts_a_check_short, what_cannot_be_judged_is_said);
    add!(suite, [Need::Program("nvim")]; neovim_works_with_the_lines_in_the_docs);
    add!(suite, [Need::Package("vsix"), Need::Program("code-server"), Need::Program("chromium"), Need::Program("gdb")];
        the_extension_works_in_code_server);
}

struct Editor {
    lab: Lab,
    server: Child,
    said: BufReader<ChildStdout>,
}

impl Editor {
    fn open() -> Self {
        let lab = Lab::cpp_course(Device::Cpu);
        let mut server = lab.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut editor = Self { said: BufReader::new(server.stdout.take().unwrap()), lab, server };
        assert_eq!(editor.ask("initialize", json!({ "capabilities": {} }))["capabilities"]["codeActionProvider"], true);
        editor.send(Notification::new("initialized".into(), json!({})));
        editor
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn next(&mut self) -> Value {
        json!(Message::read(&mut self.said).unwrap().unwrap())
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Value {
        self.send(Request::new(1.into(), method.into(), parameters));
        std::iter::repeat_with(|| self.next()).find(|message| message["id"] == 1).unwrap()["result"].clone()
    }

    fn document(&self, file: &str) -> Value {
        let path = self.lab.path(file).display().to_string();
        let escaped = percent_encoding::utf8_percent_encode(&path, percent_encoding::NON_ALPHANUMERIC);
        json!({ "textDocument": { "uri": format!("file://{}", escaped.to_string().replace("%2F", "/")) } })
    }

    /// What the server says until the end of its next job.
    fn outcome(&mut self) -> Vec<Value> {
        std::iter::repeat_with(|| self.next()).take_while(|message| message["params"]["busy"] != false).collect()
    }

    fn save(&mut self, file: &str) -> Vec<Value> {
        self.send(Notification::new("textDocument/didSave".into(), self.document(file)));
        self.outcome()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}

fn diagnostics<'a>(said: &'a [Value], file: &str) -> &'a [Value] {
    let is_for_it = |message: &&Value| message["params"]["uri"].as_str().is_some_and(|uri| uri.ends_with(file));
    said.iter().find(is_for_it).unwrap()["params"]["diagnostics"].as_array().unwrap()
}

fn told(said: &[Value]) -> String {
    said.iter().filter_map(|message| message["params"]["message"].as_str()).collect()
}

fn a_save_shows_findings_on_their_lines_until_they_are_mended() {
    let mut editor = Editor::open();
    let said = editor.save("exercises/vector-add/host.cu");
    let finding = &diagnostics(&said, KERNEL)[0];
    assert_eq!((&finding["code"], &finding["severity"]), (&"out-of-bounds".into(), &1.into()));
    assert_eq!(finding["range"]["start"]["line"], editor.lab.line_of(KERNEL, "c[i] =") - 1);
    let allocation = &finding["relatedInformation"][0];
    let line = allocation["location"]["range"]["start"]["line"].as_u64().unwrap() as usize;
    assert!(editor.lab.read("exercises/vector-add/host.cu").lines().nth(line).unwrap().contains("cudaMalloc"));
    assert_eq!(allocation["message"], "allocated at this line");

    editor.lab.grader("seed vector-add --only none").exits(0);
    let said = editor.save(KERNEL);
    assert_eq!((diagnostics(&said, KERNEL).len(), diagnostics(&said, "host.cu").len()), (0, 0));
    assert_eq!(told(&said), "vector-add passes.");
    assert_eq!(editor.ask("textDocument/codeAction", editor.document(KERNEL)), json!([]));
    assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
    editor.send(Notification::new("exit".into(), Value::Null));
    assert!(editor.server.wait().unwrap().success());
}

fn the_next_hint_is_a_code_action() {
    let mut editor = Editor::open();
    editor.save(KERNEL);
    for number in [2, 3] {
        let actions = editor.ask("textDocument/codeAction", editor.document(KERNEL));
        editor.ask("workspace/executeCommand", actions[0]["command"].clone());
        editor.outcome();
        let said = editor.outcome();
        assert!(told(&said).starts_with(&format!("Hint {number} of 3")));
        let line = if number == 3 { editor.lab.line_of(KERNEL, "i <= n") - 1 } else { 0 };
        assert_eq!(diagnostics(&said, KERNEL).last().unwrap()["range"]["start"]["line"], line);
    }
    editor.lab.grader("check vector-add").says("Hint 3 of 3");
}

fn a_wrong_output_marks_no_line() {
    let mut editor = Editor::open();
    editor.lab.grader("seed tp0 --only third").exits(0);
    let said = editor.save("exercises/tp0/kernel.cu");
    let finding = &diagnostics(&said, "kernel.cu")[0];
    assert!(finding["message"].as_str().unwrap().contains("Only 1/3 of the pixels"));
    assert_eq!(finding["range"]["end"], json!({ "line": 0, "character": 0 }));
}

fn a_save_cuts_a_check_short() {
    let mut editor = Editor::open();
    editor.lab.edit(KERNEL, "c[i] =", "while (n) {}\n c[i] =");
    editor.send(Notification::new("textDocument/didSave".into(), editor.document(KERNEL)));
    assert_eq!(editor.next()["params"]["busy"], true);
    editor.lab.grader("seed vector-add --only none").exits(0);
    assert_eq!(told(&editor.save(KERNEL)), "vector-add passes.");
}

fn what_cannot_be_judged_is_said() {
    let mut editor = Editor::open();
    assert_eq!(editor.ask("textDocument/codeAction", editor.document("inputs/README.md")), json!([]));
    assert_eq!(editor.ask("textDocument/codeAction", json!(7)), json!([]));
    editor.save(KERNEL);
    editor.lab.edit(KERNEL, "c[i] =", "asm(\"exit;\"); c[i] =");
    let said = editor.save(KERNEL);
    assert!(told(&said).contains("does not support inline PTX") && diagnostics(&said, KERNEL).is_empty(), "{said:?}");
}

/// The grader that is being tested comes first.
fn path() -> String {
    format!("{}:{}", binary().parent().unwrap().display(), std::env::var("PATH").unwrap())
}

fn neovim_works_with_the_lines_in_the_docs() {
    let lab = Lab::cpp_course(Device::Cpu).with("PATH", path());
    let docs = read(repository().join("docs/editors.md"));
    lab.write("init.lua", docs.split("```lua\n").nth(1).unwrap().split("```").next().unwrap());
    lab.write(
        "steps.lua",
        "local function await(wanted)
            local function has(found) return found.message:find(wanted, 1, true) end
            assert(vim.wait(120000, function() return vim.iter(vim.diagnostic.get(0)):any(has) end), wanted)
            io.write(wanted, ' at ', vim.iter(vim.diagnostic.get(0)):find(has).lnum + 1, '\\n')
        end
        assert(vim.wait(60000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end))
        vim.cmd.write()
        await('one past its')
        vim.lsp.buf.code_action({ apply = true })
        await('Hint 2 of 3')",
    );
    let words = ["--headless", "--clean", "-u", "init.lua", KERNEL, "-c", "luafile steps.lua", "-c", "quitall!"];
    let ran = Ran::of(lab.program("nvim").args(words).env("HOME", &lab.root));
    ran.exits(0).says(&format!("one past its at {}", lab.line_of(KERNEL, "c[i] ="))).says("Hint 2 of 3 at 1");
}

/// A process that leads a group of its own, all of which ends with it.
struct Group(Child);

impl Drop for Group {
    fn drop(&mut self) {
        // SAFETY: `kill` has no preconditions, and the leader has not been reaped.
        unsafe { libc::kill(-(self.0.id() as i32), libc::SIGKILL) };
        self.0.wait().unwrap();
    }
}

fn the_extension_works_in_code_server() {
    // conda's code-server needs the Node.js that is beside it, and takes no path that holds a space.
    let beside = process::find("code-server").unwrap().with_file_name("");
    let lab = Lab::cpp_course(Device::Cpu).with("PATH", format!("{}:{}", beside.display(), path()));
    let home = grader_sys::files::Scratch::new().unwrap();
    lab.grader("seed tp0 --only third").exits(0);
    lab.grader("debug tp0 --vscode").exits(0);
    let settings = json!({ "workbench.startupEditor": "none", "chat.disableAIFeatures": true, "files.autoSave": "off", "workbench.secondarySideBar.defaultVisibility": "hidden" });
    grader_sys::files::write(&home.join("data/User/settings.json"), settings.to_string()).unwrap();
    let code_server = || {
        let mut command = lab.program("code-server");
        // With no gallery, it needs no network.
        command.env("HOME", home.as_os_str()).env("EXTENSIONS_GALLERY", "{}");
        command.arg("--user-data-dir").arg(home.join("data")).arg("--extensions-dir").arg(home.join("extensions"));
        command
    };
    Ran::of(code_server().arg("--install-extension").arg(package("vsix").unwrap())).exits(0);

    let (printed, pipe) = std::io::pipe().unwrap();
    let options =
        "--auth none --bind-addr 127.0.0.1:0 --disable-workspace-trust --disable-telemetry --disable-update-check";
    let _server = Group(
        code_server().args(options.split(' ')).stdout(pipe).stderr(Stdio::null()).process_group(0).spawn().unwrap(),
    );
    let mut lines = BufReader::new(printed).lines().map(Result::unwrap);
    let address = lines.find_map(|line| Some(line.split_once("HTTP server listening on ")?.1.to_owned())).unwrap();
    std::thread::spawn(|| lines.count());

    let mut tour = lab.program("node");
    tour.arg(repository().join("grader/editor/tour.mjs")).arg(process::find("chromium").unwrap());
    tour.arg(address.trim_end_matches('/')).arg(&lab.root).args(std::env::var_os("GRADER_TEST_SCREENSHOTS"));
    Ran::of(&mut tour).exits(0).says("ok: F5 stops at a breakpoint");
}
