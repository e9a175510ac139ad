// Starts `grader lsp`, and joins the list of labs, the pages and the debugger to it.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { OTHER_TYPES, own, standIn } from "./debugging";
import { type Exercise, exerciseOf, openLab, program, run } from "./grader";
import { Labs } from "./labs";
import { Page } from "./pages";

/** The server's notification `grader/status`. */
interface Status {
  lab: string;
  exercise: string;
  busy: boolean;
}

/** A command for the exercise whose file is in the editor. */
function forExercise(name: string, act: (exercise: Exercise, file: vscode.Uri) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(name, async (clicked?: vscode.Uri) => {
    const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
    const file = [clicked, ...editors.map((editor) => editor?.document.uri)].find((uri) => uri?.fsPath && exerciseOf(uri));
    const exercise = exerciseOf(file);
    if (!file || !exercise) throw new Error(vscode.l10n.t("Open one of an exercise's files first."));
    await vscode.workspace.saveAll();
    await act(exercise, file);
  });
}

export async function activate({ subscriptions }: vscode.ExtensionContext): Promise<void> {
  const lab = openLab();
  const labs = new Labs(lab);
  const explanation = new Page("explain", () => {});
  const pictures = new Page("check", (exercise) => void explanation.show(exercise));
  const ask = (command: string) => (_: Exercise, file: vscode.Uri) => vscode.commands.executeCommand(command, file.toString());
  subscriptions.push(
    vscode.window.registerTreeDataProvider("grader.labs", labs),
    forExercise("grader.check", ask("grader.checkFile")),
    forExercise("grader.hint", ask("grader.nextHint")),
    forExercise("grader.pictures", (exercise) => pictures.show(exercise)),
    forExercise("grader.explain", (exercise) => explanation.show(exercise)),
    vscode.debug.registerDebugConfigurationProvider("grader", own),
    ...Object.keys(OTHER_TYPES).map((type) => vscode.debug.registerDebugConfigurationProvider(type, standIn)),
  );
  if (!lab) return void vscode.commands.executeCommand("setContext", "grader.hasNoLab", true);
  try {
    await run(lab, ["--version"]);
  } catch (error) {
    return void vscode.window.showErrorMessage((error as Error).message);
  }

  const server = { command: program(), args: ["lsp"], options: { cwd: lab } };
  const client = new LanguageClient("grader", server, { documentSelector: [{ scheme: "file", pattern: "**/exercises/**" }] });
  const spinner = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Left);
  // A check in a terminal changes the list too.
  const progress = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(vscode.Uri.file(lab), ".grader/progress.*"));
  progress.onDidCreate(() => labs.changed.fire());
  progress.onDidChange(() => labs.changed.fire());
  subscriptions.push(client, spinner, progress);
  client.onNotification("grader/status", ({ lab, exercise: name, busy }: Status) => {
    spinner.text = `$(sync~spin) ${vscode.l10n.t("Checking {0}", name)}`;
    if (busy) return spinner.show();
    spinner.hide();
    labs.changed.fire();
    for (const page of [pictures, explanation]) void page.refresh({ lab, name });
  });
  await client.start();
}
