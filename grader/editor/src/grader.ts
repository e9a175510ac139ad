// The grader's program, and the exercise that a file belongs to.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";

export interface Exercise {
  lab: string;
  name: string;
}

export interface Printed {
  succeeded: boolean;
  stdout: string;
  stderr: string;
}

function ancestors(start: string): string[] {
  const parent = path.dirname(start);
  return parent === start ? [start] : [start, ...ancestors(parent)];
}

/** The lab that is open, or that the open folder lies in. */
export function openLab(): string | undefined {
  const folders = (vscode.workspace.workspaceFolders ?? []).flatMap((folder) => ancestors(folder.uri.fsPath));
  return folders.find((folder) => existsSync(path.join(folder, "exercises")));
}

export function exerciseOf(file: vscode.Uri | undefined): Exercise | undefined {
  const isExercise = (folder: string): boolean =>
    path.basename(path.dirname(folder)) === "exercises" && existsSync(path.join(folder, "exercise.toml"));
  const folder = file && ancestors(file.fsPath).find(isExercise);
  return folder ? { lab: path.dirname(path.dirname(folder)), name: path.basename(folder) } : undefined;
}

/** An editor that was started from a menu often lacks the shell's PATH, so the lab's own link is tried too. */
export function program(): string {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "grader"));
  const lab = openLab();
  const candidates = lab ? [...onPath, path.join(lab, ".grader", "grader")] : onPath;
  return vscode.workspace.getConfiguration("grader").get<string>("path") || (candidates.find(existsSync) ?? "grader");
}

/** Fails only if the grader cannot be started. */
export function run(folder: string, words: string[], signal?: AbortSignal): Promise<Printed> {
  return new Promise((resolve, reject) => {
    execFile(program(), words, { cwd: folder, signal, maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (error?.code === "ENOENT") {
        const missing = "The program `{0}` was not found. Install the grader, or give its path in the setting grader.path.";
        reject(new Error(vscode.l10n.t(missing, program())));
      } else {
        resolve({ succeeded: !error, stdout, stderr });
      }
    });
  });
}
