// Decompresses a finding's diagram when it is first expanded, and copies its location.

const COPIED_MILLISECONDS = 1500;
const chunks = [...document.querySelectorAll("script[data-start]")];

async function loadDiagram(index) {
  const chunk = chunks.findLast(({ dataset }) => Number(dataset.start) <= index);
  const bytes = Uint8Array.from(atob(chunk.textContent), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return (await new Response(stream).text()).split("\0")[index - Number(chunk.dataset.start)];
}

async function showDiagram({ target }) {
  if (!target.open || !target.dataset.diagram || target.querySelector(".explanation")) return;
  const container = Object.assign(document.createElement("div"), { className: "explanation" });
  target.append(container);
  container.innerHTML = await loadDiagram(Number(target.dataset.diagram));
}

async function copyLocation({ target }) {
  if (!target.matches(".copy")) return;
  const location = target.previousElementSibling;
  try {
    await navigator.clipboard.writeText(location.textContent);
    target.textContent = "Copied";
  } catch {
    // A page that is served over plain HTTP has no clipboard access.
    getSelection().selectAllChildren(location);
    target.textContent = "Selected";
  }
  setTimeout(() => (target.textContent = "Copy"), COPIED_MILLISECONDS);
}

document.addEventListener("toggle", showDiagram, { capture: true });
document.addEventListener("click", copyLocation);
