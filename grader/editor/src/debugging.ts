// F5. The grader lays the program out, and `adapter.ts` drives gdb or cuda-gdb.

import * as path from "node:path";
import * as vscode from "vscode";
import { exerciseOf, openLab, run } from "./grader";

/** The types that `grader debug --vscode` writes, each with the extension that it is meant for. */
export const OTHER_TYPES: Record<string, string> = { cppdbg: "ms-vscode.cpptools", "cuda-gdb": "nvidia.nsight-vscode-edition" };

type Configuration = vscode.DebugConfiguration;

/** The grader's configuration of either type, as the adapter takes it. */
function forAdapter(written: Configuration): Configuration {
  const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
  return {
    ...written,
    type: "grader",
    gdb: written.debuggerPath ?? "gdb",
    arguments: Array.isArray(written.args) ? written.args.map(quoted).join(" ") : written.args,
    initCommands: written.initCommands ?? written.setupCommands?.map(({ text }: { text: string }) => text),
  };
}

async function prepare(subject: string | undefined): Promise<Configuration | undefined> {
  await vscode.workspace.saveAll();
  const file = vscode.window.activeTextEditor?.document.uri;
  const exercise = exerciseOf(file);
  const chosen = subject ?? exercise?.name ?? (file?.fsPath.endsWith(".cu") ? file.fsPath : undefined);
  if (!chosen) throw new Error(vscode.l10n.t("Open one of an exercise's files first."));
  const title = vscode.l10n.t("Building {0} for the debugger", path.basename(chosen));
  const { succeeded, stdout, stderr } = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () =>
    run(exercise?.lab ?? openLab() ?? path.dirname(chosen), ["debug", chosen, "--prepare", "--print-configuration"]),
  );
  if (!succeeded) throw new Error(stdout + stderr);
  const lines = stdout.trimEnd().split("\n");
  return { ...forAdapter(JSON.parse(lines.pop() ?? "")), reason: lines.join("\n") };
}

/** Serves F5 without a launch.json, and an entry of the type `grader`. */
export const own: vscode.DebugConfigurationProvider = {
  resolveDebugConfiguration: (_, configuration) => (configuration.program ? configuration : prepare(configuration.subject)),
};

/** Takes over an entry that the grader wrote, where the extension for its type is missing. */
export const standIn: vscode.DebugConfigurationProvider = {
  resolveDebugConfiguration(_, configuration) {
    const isServed = vscode.extensions.getExtension(OTHER_TYPES[configuration.type] ?? "");
    return configuration.name?.startsWith("grader: ") && !isServed ? forAdapter(configuration) : configuration;
  },
};
