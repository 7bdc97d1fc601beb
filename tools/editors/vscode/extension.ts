import { window, workspace, type ExtensionContext, type FileSystemWatcher } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function start(watcher: FileSystemWatcher): Promise<void> {
  const settings = workspace.getConfiguration("termos");
  const command = settings.get("path", "termos");
  client = new LanguageClient(
    "termos",
    { command, args: ["lsp", ...settings.get<string[]>("arguments", [])] },
    { documentSelector: [{ language: "termos" }], synchronize: { fileEvents: watcher } },
  );
  try {
    await client.start();
  } catch {
    void window.showErrorMessage("termos could not be started. Check the settings termos.path and termos.arguments.");
  }
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}

export async function activate(context: ExtensionContext): Promise<void> {
  // A used file may change on the disk without being open.
  const watcher = workspace.createFileSystemWatcher("**/*.termos");
  let started = start(watcher);
  const restart = workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration("termos")) started = started.then(deactivate).then(() => start(watcher));
  });
  context.subscriptions.push(watcher, restart);
  await started;
}
