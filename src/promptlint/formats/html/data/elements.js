// Builds elements. Text from the repository reaches the page only as text nodes.
const byId = (id) => document.getElementById(id);
const figure = (number) => number.toLocaleString("en-US");
const tokensOf = (node) => (node.partial ? "at least " : "") + figure(node.tokens);
const share = (part, whole) => (part < whole / 100 ? "<1%" : `${Math.round((100 * part) / whole)}%`);

// Children that are empty, such as false or "", are left out.
function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
  return parent;
}

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  return fill(element, children);
}

function makeButton(className, label, onclick) {
  return Object.assign(make("button", className, label), { onclick });
}

function makeFlag(severity) {
  return severity && make("i", `flag ${severity}`);
}

function makeChange({ change }) {
  if (!change) return null;
  return change > 0 ? make("span", "number up", `+${figure(change)}`) : make("span", "number down", `−${figure(-change)}`);
}

// A browser may refuse the clipboard. The command is selected either way, so that the keyboard can copy it.
function makeCopyButton(pre) {
  const button = makeButton("copy", "Copy", async () => {
    getSelection().selectAllChildren(pre);
    try {
      await navigator.clipboard.writeText(pre.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
  });
  button.onblur = () => (button.textContent = "Copy");
  button.setAttribute("aria-live", "polite");
  return button;
}

function makeCommand(command) {
  const pre = make("pre", "", command);
  return make("div", "command", pre, makeCopyButton(pre));
}
