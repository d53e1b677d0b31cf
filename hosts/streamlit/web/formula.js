// Typesets formulas with the rehype-katex that Streamlit bundles, whose style sheet is on the page.

/** @typedef {{value?: string, tagName: string, properties: object, children: Tree[]}} Tree */

/** @type {Record<string, string>} */
const NAMESPACES = {
  svg: "http://www.w3.org/2000/svg",
  math: "http://www.w3.org/1998/Math/MathML",
};
/** @type {Record<string, string>} */
const ATTRIBUTES = { className: "class", ariaHidden: "aria-hidden", strokeWidth: "stroke-width" };

/** @param {string} address Of the module. @returns {Promise<(latex: string, into: Element) => void>} */
export async function typesetter(address) {
  const transform = (await import(address)).default({ strict: false });
  return (latex, into) => {
    const [properties, children] = [
      { className: ["math-inline"] },
      [{ type: "text", value: latex }],
    ];
    const root = {
      type: "root",
      children: [{ type: "element", tagName: "span", properties, children }],
    };
    transform(root, { message() {} });
    append(into, /** @type {any} */ (root).children);
  };
}

/** @param {Element} parent @param {Tree[]} trees */
function append(parent, trees) {
  for (const { value, tagName, properties, children } of trees) {
    if (value !== undefined) parent.append(value);
    else {
      const element = document.createElementNS(NAMESPACES[tagName] ?? parent.namespaceURI, tagName);
      for (const [name, given] of Object.entries(properties)) {
        element.setAttribute(ATTRIBUTES[name] ?? name, [given].flat().join(" "));
      }
      append(parent.appendChild(element), children);
    }
  }
}
