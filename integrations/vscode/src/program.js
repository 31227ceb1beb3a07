// Locate `svw`, and verify that its server starts. Nothing here needs VS Code.

const { execFile } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const [SCRIPTS, SUFFIX] = process.platform === "win32" ? ["Scripts", ".exe"] : ["bin", ""];
const ENVIRONMENTS = [".venv", "venv", "env", ".conda"];

// An untrusted workspace must not choose what runs, so no program inside one is taken, even through PATH.
function findProgram({ configured, directories, isTrusted, python, searchPath = process.env.PATH ?? "", suffix = SUFFIX }) {
  const pathDirectories = searchPath.split(path.delimiter).filter(path.isAbsolute);
  const candidates = configured
    ? resolveConfiguredPath(configured, directories, pathDirectories)
    : [...getEnvironmentDirectories(directories, python), ...pathDirectories].map((directory) => path.join(directory, "svw"));
  const isAllowed = (file) => isTrusted || !directories.some((directory) => isInside(file, directory));
  return candidates.flatMap((file) => [file + suffix, file]).find((file) => isProgram(file) && isAllowed(file));
}

function getEnvironmentDirectories(directories, python) {
  // conda on Windows keeps python.exe above Scripts.
  const selected = python && path.isAbsolute(python) ? [path.dirname(python), path.join(path.dirname(python), SCRIPTS)] : [];
  return [...selected, ...directories.flatMap((directory) => ENVIRONMENTS.map((name) => path.join(directory, name, SCRIPTS)))];
}

function resolveConfiguredPath(configured, directories, pathDirectories) {
  const file = configured.replace(/^~(?=[/\\])/, () => os.homedir()).replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(file)) return [file];
  return (file === path.basename(file) ? pathDirectories : directories).map((directory) => path.join(directory, file));
}

function isProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

function isInside(file, directory) {
  const containsPath = (outer, inner) => {
    const relative = path.relative(outer, inner);
    return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
  };
  return containsPath(directory, file) || (fs.existsSync(directory) && containsPath(fs.realpathSync(directory), fs.realpathSync(file)));
}

// Return the program's error message, such as a missing extra. Without this, the user would only see it crash five times.
function getStartupError(program, options) {
  return new Promise((resolve) => {
    const server = execFile(program, ["lsp", "--verify"], options, (error, _, stderr) =>
      resolve(error ? stderr.trim().split("\n").at(-1) || error.message : undefined),
    );
    server.stdin.end();
  });
}

module.exports = { findProgram, getStartupError };
