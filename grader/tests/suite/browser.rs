//! A real Chromium, driven through the DevTools protocol on a pair of pipes, with real keys and real downloads.

use crate::support::*;
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdin, ChildStdout, Stdio},
    time::{Duration, Instant},
};

pub const CHROMIUM: Need = Need::Program("chromium");
pub const OFFLINE: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync";

pub struct Browser {
    child: Child,
    commands: ChildStdin,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
}

impl Browser {
    /// Downloads land in the lab's `downloads/`.
    pub fn open(lab: &Lab, page: &str) -> Self {
        let mut command = lab.program("sh");
        // Chromium reads commands from descriptor 3, and answers on 4.
        command.args(["-c", "exec chromium \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1", "sh"]);
        command.args(OFFLINE.split_whitespace()).args(["--remote-debugging-pipe", "--window-size=1400,900"]);
        command.args(Need::Root.is_met().then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", lab.path("profile").display()));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (commands, answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let mut browser = Self { child, commands, answers, session: None, calls: 0 };
        browser
            .call("Browser.setDownloadBehavior", json!({ "behavior": "allow", "downloadPath": lab.path("downloads") }));
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].clone();
        let attached = browser.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }));
        browser.session = Some(attached["sessionId"].clone());
        browser.load("Page.navigate", json!({ "url": format!("file://{}", lab.path(page).display()) }));
        browser
    }

    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut command = json!({ "id": self.calls, "method": method, "params": parameters });
        self.session.iter().for_each(|session| command["sessionId"] = session.clone());
        write!(self.commands, "{command}\0").unwrap();
        loop {
            let mut message = Vec::new();
            assert!(self.answers.read_until(0, &mut message).unwrap() > 0, "Chromium has ended");
            let message: Value = serde_json::from_slice(&message[..message.len() - 1]).unwrap();
            if message["id"] == self.calls {
                return message["result"].clone();
            }
        }
    }

    fn load(&mut self, method: &str, parameters: Value) {
        self.value("window.isOld = true");
        self.call(method, parameters);
        self.await_that("!window.isOld && document.readyState === 'complete'");
    }

    /// In the condition, `$` is as in [`Self::value`].
    pub fn await_that(&mut self, condition: &str) {
        let (began, expression) =
            (Instant::now(), format!("(($) => Boolean({condition}))((it) => document.querySelector(it))"));
        while self.call("Runtime.evaluate", json!({ "expression": expression }))["result"]["value"] != true {
            assert!(began.elapsed() < Duration::from_secs(120), "this never holds: {condition}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    /// In the expression, `$` is the first element that fits a selector, and `texts` gives those of all that are shown.
    #[track_caller]
    pub fn value(&mut self, expression: &str) -> Value {
        let helpers = "const $ = (what) => document.querySelector(what);
            const texts = (what) => [...document.querySelectorAll(what)].filter((it) => it.checkVisibility()).map((it) => it.textContent);";
        let expression = format!("(() => {{ {helpers} return {expression}; }})()");
        let answer = self.call("Runtime.evaluate", json!({ "expression": expression, "returnByValue": true }));
        assert!(answer["exceptionDetails"].is_null(), "{answer:#}");
        answer["result"]["value"].clone()
    }

    #[track_caller]
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        serde_json::from_value(self.value(&format!("texts({})", json!(selector)))).unwrap()
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        let element = format!("$({})", json!(selector));
        self.value(&format!("{element}.scrollIntoView({{ block: 'center' }})"));
        let area = self.value(&format!("{element}.getBoundingClientRect().toJSON()"));
        let [x, y] = ["left", "top"].map(|side| area[side].as_f64().unwrap() + 3.0);
        self.click_at(x, y);
    }

    pub fn click_at(&mut self, x: f64, y: f64) {
        for kind in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 }),
            );
        }
    }

    /// Each is a character, or a name such as `Escape`.
    pub fn press(&mut self, keys: &[&str]) {
        for key in keys {
            let text = if key.chars().count() == 1 { key } else { "" };
            // A menu goes by the code of a key, and not by its name.
            let code = [("Home", 36), ("End", 35), ("ArrowDown", 40)]
                .into_iter()
                .find(|(name, _)| name == key)
                .map_or(0, |(_, code)| code);
            let event = json!({ "type": "keyDown", "key": key, "text": text, "windowsVirtualKeyCode": code });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    pub fn write(&mut self, text: &str) {
        text.chars().for_each(|letter| self.press(&[&letter.to_string()]));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = write!(self.commands, "{}\0", json!({ "id": 0, "method": "Browser.close" }));
        let _ = self.child.wait();
    }
}
