// Text from the repository reaches the page only as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const nodes = data.nodes.map(([name, tokens, colour, children, place, note, change, movable, findings]) => (
  { name, tokens, colour, children, place, note, change, movable, findings }
));
for (const node of nodes) {
  node.children = node.children.map((number) => nodes[number]); // children come before their parents
  node.own = node.findings.map((number) => ({ id: `finding-${number}`, ...data.findings[number] }));
  node.worst = worst([...node.own.map((finding) => finding.severity), ...node.children.map((child) => child.worst)]);
}

function worst(severities) {
  return ["error", "warning"].find((severity) => severities.includes(severity));
}

function bundle(children) {
  const tokens = children.reduce((sum, child) => sum + child.tokens, 0);
  const [name, colour] = [`${figure(children.length)} more`, children[0].colour];
  return { name, tokens, colour, children, rest: true, own: [], change: 0, worst: worst(children.map((child) => child.worst)) };
}

const GAP = 3; // pixels, as are the rest
const HEADER = 23;
const ROW = 27.5;
const LEGIBLE_AREA = 2400;
const MOST_TILES = 48;

const figure = (number) => number.toLocaleString("en-US");
const share = (part, whole) => (part < whole / 100 ? "<1%" : `${Math.round((100 * part) / whole)}%`);
const movable = (path) => path.some((node) => node.movable);
const flag = (severity) => severity && make("i", `flag ${severity}`);
const change = ({ change }) => change && make("span", `number ${change > 0 ? "up" : "down"}`, (change > 0 ? "+" : "−") + figure(Math.abs(change)));

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
}

// A treemap, and beside it a list of the same parts for the keyboard and screen readers.
// A path is the nodes from the root down to one of them.
class Explorer {
  constructor(id, hint) {
    this.box = document.getElementById(id);
    this.hint = hint;
    [this.crumbs, this.tiles, this.parts, this.detail] = ["nav", ".tiles", ".parts", ".detail"].map((name) => this.box.querySelector(name));
    this.box.addEventListener("keydown", (event) => this.press(event));
    this.tiles.onmouseleave = this.parts.onmouseleave = () => this.describe(this.path);
    new ResizeObserver(() => this.path && this.draw()).observe(this.tiles);
  }

  // A leaf has no inside, so it is shown among its siblings.
  get view() {
    return this.path.length > 1 && !this.path.at(-1).children.length ? this.path.slice(0, -1) : this.path;
  }

  // `focus` is the node whose row takes the keyboard; failing that, the first row does.
  open(path, focus) {
    const [before, scrolled] = [this.shown, this.parts.scrollTop];
    this.path = path;
    const view = this.view;
    this.shown = view.at(-1);
    this.box.hidden = !path[0].tokens;
    this.box.classList.toggle("deep", view.length > 1);
    fill(this.crumbs, view.map((node, depth) => {
      const crumb = make("button", "", depth ? node.name : `${figure(node.tokens)} tokens`);
      crumb.onclick = () => this.open(view.slice(0, depth + 1), view[depth + 1] ?? node);
      return crumb;
    }));
    fill(this.parts, this.listed().map((below) => this.part([...view, ...below])));
    this.parts.scrollTop = before === this.shown ? scrolled : 0;
    this.draw();
    this.describe(path);
    const row = [...this.parts.children].find(({ node }) => node === focus) ?? this.parts.firstChild;
    if (!row) return;
    row.tabIndex = 0;
    if (!focus) return;
    row.focus({ preventScroll: true });
    const top = row.offsetTop - this.parts.scrollTop;
    if (top < 0 || top + row.offsetHeight > this.parts.clientHeight) this.parts.scrollTop = row.offsetTop;
  }

  // The children, and as many grandchildren as there is room for beside the map: those that changed, then the largest.
  listed() {
    const { children } = this.shown;
    const room = Math.max(Math.floor(this.tiles.clientHeight / ROW) - children.length, 0);
    const inner = children.flatMap((child) => child.children.map((node) => [child, node]));
    const chosen = inner.toSorted(([, a], [, b]) => Math.abs(b.change) - Math.abs(a.change) || b.tokens - a.tokens).slice(0, room);
    const rows = inner.filter((pair) => chosen.includes(pair));
    return children.flatMap((child) => [[child], ...rows.filter(([parent]) => parent === child)]);
  }

  part(path) {
    const node = path.at(-1);
    const row = make("button", path.length > this.view.length + 1 ? "part inner" : "part",
      make("i", `swatch ${node.colour}${movable(path) ? " movable" : ""}`),
      make("span", "name", node.name),
      flag(node.worst),
      change(node),
      make("span", "number", figure(node.tokens)),
      make("span", "number quiet share", share(node.tokens, path[0].tokens)));
    row.tabIndex = -1;
    row.node = node;
    if (node === this.path.at(-1)) row.setAttribute("aria-current", "true");
    row.onclick = () => this.open(path, node);
    row.onmousemove = () => this.describe(path);
    row.onfocus = () => row.matches(":focus-visible") && this.describe(path);
    return row;
  }

  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const row = event.target.closest(".part");
    const view = this.view;
    if (["Escape", "Backspace", "ArrowLeft"].includes(event.key)) {
      if (view.length > 1) this.open(view.slice(0, -1), view.at(-1));
    } else if (row && event.key === "ArrowRight") {
      row.click();
    } else if (row && ["ArrowDown", "ArrowUp", "Home", "End"].includes(event.key)) {
      const { firstChild: Home, lastChild: End } = this.parts;
      const next = { ArrowDown: row.nextSibling, ArrowUp: row.previousSibling, Home, End }[event.key] ?? row;
      row.tabIndex = -1;
      next.tabIndex = 0;
      next.focus();
    } else {
      return;
    }
    event.preventDefault();
  }

  draw() {
    const { width, height } = this.tiles.getBoundingClientRect();
    this.tiles.replaceChildren();
    const { children } = this.shown;
    const shown = children.slice(0, MOST_TILES).filter((node) => node.tokens * 200 > children[0].tokens);
    this.lay(this.tiles, this.view, shown, { x: 0, y: 0, width: width + GAP, height: height + GAP });
    this.light(this.path);
  }

  // The children beyond those `shown` share one tile, which can be opened like any other.
  lay(parent, path, shown, box) {
    const small = path.at(-1).children.slice(shown.length);
    const all = [...shown, ...(small.length > 1 ? [bundle(small)] : small)].sort((a, b) => b.tokens - a.tokens);
    if (all[0]?.rest) { // the largest, but the least to read first: it gets the right-hand side
      const width = (box.width * all[0].tokens) / path.at(-1).tokens;
      box = { ...box, width: box.width - width };
      parent.append(this.tile([...path, all.shift()], { ...box, x: box.x + box.width, width }));
    }
    squarify(all.map((node) => node.tokens), box).forEach((place, at) => parent.append(this.tile([...path, all[at]], place)));
  }

  tile(path, place) {
    const node = path.at(-1);
    const [width, height] = [Math.max(place.width - GAP, 1), Math.max(place.height - GAP, 1)];
    const inside = { x: GAP + 1, y: HEADER, width: width - GAP - 2, height: height - HEADER - 1 };
    const legible = node.children.filter((child) => inside.width * inside.height * child.tokens > LEGIBLE_AREA * node.tokens);
    const open = legible.length > 0 && !node.rest && path.length - this.view.length < 3 && width > 130 && height > 90;
    const tile = make("div", `tile ${node.colour}`, width > 20 && height > 20 && flag(open ? node.own[0]?.severity : node.worst));
    for (const [name, on] of Object.entries({ open, rest: node.rest, movable: movable(path) && !open })) tile.classList.toggle(name, Boolean(on));
    Object.assign(tile.style, { left: `${place.x}px`, top: `${place.y}px`, width: `${width}px`, height: `${height}px` });
    const upright = width < 56;
    const [along, across] = upright ? [height, width] : [width, height];
    if (along >= (upright ? 110 : 56) && across > 20) {
      const line = open || upright || across < 42;
      const roomy = !line || along > (node.change ? 190 : 130);
      const shape = `${line ? "line" : across < 58 ? "short" : ""} ${upright ? "upright" : ""}`;
      const parts = !line && along > 190 && !node.rest && node.children.length > 1 ? ` in ${figure(node.children.length)} parts` : "";
      tile.append(make("div", `label ${shape}`, make("b", "", node.name), roomy && make("span", "", figure(node.tokens) + parts), roomy && change(node)));
    }
    if (open) this.lay(tile, path, legible, inside);
    tile.node = node;
    tile.onclick = (event) => { event.stopPropagation(); this.open(path, node); };
    tile.onmousemove = (event) => { event.stopPropagation(); this.describe(path); };
    return tile;
  }

  light(path) {
    for (const tile of this.tiles.querySelectorAll(".tile")) tile.classList.toggle("lit", tile.node === path.at(-1));
    for (const row of this.parts.children) row.classList.toggle("lit", row.node === path.at(-1));
  }

  describe(path) {
    const node = path.at(-1);
    this.light(path);
    if (node === this.described) return;
    this.described = node;
    if (path.length === 1) return fill(this.detail, [this.hint]);
    fill(this.detail, [
      make("b", "", node.name),
      make("span", "", `${figure(node.tokens)} tokens, ${share(node.tokens, path[0].tokens)} of the total`),
      change(node),
      node.place && make("code", "", node.place),
      make("br", ""),
      node.note && make("span", "", node.note),
      ...node.own.map(({ id, rule, severity }) => Object.assign(make("a", severity, rule), { href: `#${id}` })),
    ]);
  }
}

const always = new Explorer("always", "Sent before anyone types a word. Only this counts toward the budget.");
const later = new Explorer("later", "Sent when a task or a file calls for it. Drawn to its own scale.");
const rows = [...document.querySelectorAll("tr[data-map]")];
const map = document.getElementById("map");

function choose(row) {
  const chosen = data.maps[row.dataset.map];
  for (const other of rows) other.classList.toggle("chosen", other === row);
  map.hidden = false;
  document.getElementById("map-title").textContent = chosen.title;
  document.getElementById("map-facts").textContent = chosen.facts;
  later.box.style.setProperty("--ratio", nodes[chosen.later].tokens / (nodes[chosen.always].tokens || 1));
  always.open([nodes[chosen.always]]);
  later.open([nodes[chosen.later]]);
}
for (const row of rows) row.onclick = () => choose(row);
if (rows.length) choose(rows[0]);

const filter = document.getElementById("filter");
if (filter) {
  filter.hidden = false;
  filter.oninput = () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const row of document.querySelectorAll("#contexts tbody tr")) row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
  };
}

const theme = document.getElementById("theme");
theme.hidden = false;
theme.onclick = () => {
  const style = document.documentElement.style;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
};
