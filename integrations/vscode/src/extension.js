// Starts `svw lsp`. Everything about documents happens in the server.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { findProgram, getStartupError } = require("./program");

const SCHEMES = ["file", "untitled", "vscode-notebook-cell"];
const INSTALL = 'In a clone of svwcore, run: pip install ".[lsp]"';

let client;
let output;
let hasAttemptedStart = false;
let taskQueue = Promise.resolve(); // Starts and stops must not overlap.

function activate(context) {
  output = vscode.window.createOutputChannel("svw", { log: true });
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("svw.restart", restartClient),
    vscode.workspace.onDidOpenTextDocument(() => enqueueTask(startClientIfNeeded)),
    vscode.workspace.onDidGrantWorkspaceTrust(restartClient),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("svw.path") || change.affectsConfiguration("svw.languages")) restartClient();
    }),
  );
  enqueueTask(startClientIfNeeded);
}

function deactivate() {
  return enqueueTask(stopClient);
}

function restartClient() {
  enqueueTask(stopClient);
  return enqueueTask(startClientIfNeeded);
}

function enqueueTask(task) {
  taskQueue = taskQueue.then(task).catch((error) => output.error(error));
  return taskQueue;
}

async function stopClient() {
  const running = client;
  client = undefined;
  hasAttemptedStart = false;
  await running?.dispose();
}

// A window that never shows a document gets neither a server nor a message.
async function startClientIfNeeded() {
  const settings = vscode.workspace.getConfiguration("svw");
  const documentSelector = SCHEMES.flatMap((scheme) => settings.languages.map((language) => ({ scheme, language })));
  if (hasAttemptedStart || !vscode.workspace.textDocuments.some((open) => vscode.languages.match(documentSelector, open))) return;
  hasAttemptedStart = true;

  const { isTrusted, workspaceFolders = [] } = vscode.workspace;
  const directories = workspaceFolders.map((directory) => directory.uri.fsPath);
  const program = findProgram({ configured: settings.path, directories, isTrusted, python: await getSelectedPython() });
  if (!program) return showWarning(formatNotFoundMessage(settings.path, isTrusted));
  // Python can import from its working directory, so that is never the workspace.
  const options = { cwd: __dirname };
  const startupError = await getStartupError(program, options);
  if (startupError) return showWarning(`${program} did not start. ${startupError}`);

  client = new LanguageClient(
    "svw",
    { command: program, args: ["lsp"], options },
    {
      documentSelector,
      outputChannel: output,
      initializationOptions: { severity: settings.severity, debounce: settings.debounce },
      synchronize: { configurationSection: "svw" },
    },
  );
  await client.start();
}

// The interpreter chosen in the Python extension, if there is one.
async function getSelectedPython() {
  try {
    const python = vscode.workspace.isTrusted && (await vscode.extensions.getExtension("ms-python.python")?.activate());
    return python ? python.environments.getActiveEnvironmentPath().path : undefined;
  } catch (error) {
    output.warn(`The Python extension named no environment: ${error}`);
  }
}

function formatNotFoundMessage(configured, isTrusted) {
  if (configured) return `The setting svw.path names no program that can run here: ${configured}`;
  if (isTrusted) return `svw is neither in the workspace's environment nor on PATH. ${INSTALL}`;
  return `svw is not on PATH, and the environment of an untrusted workspace is not searched. ${INSTALL}`;
}

function showWarning(message) {
  const choices = {
    "Try Again": restartClient,
    "Set Path": () => vscode.commands.executeCommand("workbench.action.openSettings", "svw.path"),
  };
  vscode.window.showWarningMessage(message, ...Object.keys(choices)).then((choice) => choices[choice]?.());
}

module.exports = { activate, deactivate };
