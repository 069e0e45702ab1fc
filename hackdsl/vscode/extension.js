// Runs `hackdsl lsp` for the open rulesets.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function stopServer() {
  if (client?.isRunning()) await client.stop();
}

async function restartServer() {
  await stopServer();
  const command = vscode.workspace.getConfiguration("hackdsl").get("path");
  client = new LanguageClient(
    "hackdsl",
    { command, args: ["lsp"] },
    { documentSelector: [{ language: "hackdsl", scheme: "file" }] },
  );
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      "hackdsl lsp did not start. Install hackdsl with its lsp extra, or set hackdsl.path.",
    );
  }
}

exports.activate = async (context) => {
  context.subscriptions.push(
    vscode.commands.registerCommand("hackdsl.restartServer", restartServer),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("hackdsl.path")) restartServer();
    }),
  );
  await restartServer();
};

exports.deactivate = stopServer;
