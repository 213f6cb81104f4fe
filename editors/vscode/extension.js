// Starts `promptlint server`, which does all the work. VS Code loads no part of this in an untrusted workspace.
const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const HOW_TO_INSTALL =
  'In a clone of promptlint, run: pip install ".[lsp]". If that puts it outside your PATH, set promptlint.path.';

let client;
let log;
let lastRestart = Promise.resolve();

function activate(context) {
  log = vscode.window.createOutputChannel("promptlint", { log: true });
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("promptlint.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("promptlint.path")) restart();
    }),
  );
  restart();
}

// Restarts wait for each other, so that two servers never run at once.
function restart() {
  lastRestart = lastRestart
    .then(stop)
    .then(start)
    .catch((error) => log.error(error));
  return lastRestart;
}

async function start() {
  const command = vscode.workspace.getConfiguration("promptlint").get("path") || "promptlint";
  const options = { cwd: __dirname }; // not the workspace, where Windows would look for the program first
  const problem = await findProblem(command, options);
  if (problem) {
    offerHelp(problem);
    return;
  }
  client = new LanguageClient(
    "promptlint",
    "promptlint",
    { command, args: ["server"], options },
    { documentSelector: [{ scheme: "file" }], outputChannel: log }, // an instruction file can import any file
  );
  await client.start();
}

async function stop() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.stop();
}

// With its input closed, a working server exits at once with status 0.
async function findProblem(command, options) {
  try {
    const trial = promisify(execFile)(command, ["server"], { ...options, timeout: 60_000 });
    trial.child.stdin.end();
    await trial;
    return "";
  } catch (error) {
    log.error(error.message);
    return error.code === "ENOENT" ? "promptlint was not found." : "promptlint could not start its language server.";
  }
}

async function offerHelp(problem) {
  const choice = await vscode.window.showErrorMessage(`${problem} ${HOW_TO_INSTALL}`, "Try Again", "Settings", "Log");
  if (choice === "Try Again") restart();
  if (choice === "Settings") vscode.commands.executeCommand("workbench.action.openSettings", "promptlint.path");
  if (choice === "Log") log.show();
}

module.exports = { activate, deactivate: stop };
