// Reads a JSON array of MDX documents on stdin, and prints a JSON array of [html, metadata] pairs.
import { json } from "node:stream/consumers";

import { evaluate } from "@mdx-js/mdx";
import { toString } from "mdast-util-to-string";
import remarkDirective from "remark-directive";
import remarkFrontmatter from "remark-frontmatter";
import remarkGfm from "remark-gfm";

// A JSX runtime that serializes elements without a framework.
function serializeElement(type, { children, ...properties }) {
  if (typeof type === "function") return type({ children, ...properties });
  return `<${type} ${JSON.stringify(properties)}>${[children].flat().join("")}</${type}>`;
}

// Site generators derive ids from this text, which includes the source of expressions.
function listTitles(node) {
  const isTitle = node.type === "heading" || node.data?.directiveLabel;
  return isTitle ? [toString(node)] : (node.children ?? []).flatMap(listTitles);
}

async function renderDocument(source) {
  let titles;
  const collectTitles = () => (tree) => void (titles = listTitles(tree));
  try {
    const page = await evaluate(source, {
      Fragment: ({ children }) => [children].flat().join(""),
      jsx: serializeElement,
      jsxs: serializeElement,
      remarkPlugins: [remarkFrontmatter, remarkGfm, remarkDirective, collectTitles],
    });
    return [page.default({ components: { Note: "aside" } }), titles];
  } catch (error) {
    return ["", [error.message]];
  }
}

console.log(JSON.stringify(await Promise.all((await json(process.stdin)).map(renderDocument))));
