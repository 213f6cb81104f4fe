// Text from the repository reaches the page only as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const nodes = data.nodes.map(([name, tokens, colour, children, place, note, change, movable, findings]) => (
  { name, tokens, colour, children, place, note, change, movable, findings }
));
for (const node of nodes) {
  node.children = node.children.map((number) => nodes[number]); // children come before their parents
  node.own = node.findings.map((number) => ({ id: `finding-${number}`, ...data.findings[number] }));
  const severities = [...node.own.map((finding) => finding.severity), ...node.children.map((child) => child.worst)];
  node.worst = ["error", "warning"].find((severity) => severities.includes(severity));
}

const GAP = 3; // pixels, as are the rest
const HEADER = 23;
const SMALLEST_AREA = 260;

const figure = (number) => number.toLocaleString("en-US");
const share = (part, whole) => (part < whole / 100 ? "<1%" : `${Math.round((100 * part) / whole)}%`);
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
    this.box.addEventListener("mouseleave", () => this.describe(this.path));
    new ResizeObserver(() => this.path && this.draw()).observe(this.tiles);
  }

  // A leaf has no inside, so it is shown among its siblings.
  get view() {
    return this.path.length > 1 && !this.path.at(-1).children.length ? this.path.slice(0, -1) : this.path;
  }

  open(path, focus) {
    const [before, scrolled] = [this.shown, this.parts.scrollTop];
    this.path = path;
    const view = this.view;
    this.shown = view.at(-1);
    this.box.hidden = !path[0].tokens;
    this.box.classList.toggle("deep", view.length > 1);
    fill(this.crumbs, view.map((node, depth) => {
      const crumb = make("button", "", depth ? node.name : `${figure(node.tokens)} tokens`);
      crumb.onclick = () => this.open(view.slice(0, depth + 1), view[depth + 1] ?? true);
      return crumb;
    }));
    fill(this.parts, this.shown.children.map((node) => this.part([...view, node])));
    this.parts.scrollTop = before === this.shown ? scrolled : 0;
    this.draw();
    const position = this.shown.children.indexOf(focus === true ? path.at(-1) : focus);
    const row = this.parts.children[Math.max(position, 0)];
    if (row) row.tabIndex = 0;
    if (focus) row?.focus();
    this.describe(path);
  }

  part(path) {
    const node = path.at(-1);
    const row = make("button", "part",
      make("i", `swatch ${node.colour}${node.movable ? " movable" : ""}`),
      make("span", "name", node.name),
      flag(node.worst),
      change(node),
      make("span", "number", figure(node.tokens)),
      make("span", "number quiet share", share(node.tokens, path[0].tokens)));
    row.tabIndex = -1;
    row.node = node;
    if (node === this.path.at(-1)) row.setAttribute("aria-current", "true");
    row.onclick = () => this.open(path, true);
    row.onmousemove = row.onfocus = () => this.describe(path);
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
    const { clientWidth: width, clientHeight: height } = this.tiles;
    this.tiles.replaceChildren();
    this.lay(this.tiles, this.view, { x: 0, y: 0, width: width + GAP, height: height + GAP });
    this.light(this.path);
  }

  lay(parent, path, box) {
    const whole = path.at(-1);
    const smallest = (SMALLEST_AREA * whole.tokens) / (box.width * box.height);
    let shown = whole.children.filter((node) => node.tokens >= smallest);
    const small = whole.children.slice(shown.length);
    if (small.length > 1) {
      const tokens = small.reduce((sum, node) => sum + node.tokens, 0);
      shown.push({ ...small[0], name: `${figure(small.length)} more`, tokens, children: small, rest: true, place: "", note: "", change: 0, movable: false, own: [], worst: small.find((node) => node.worst)?.worst });
    } else {
      shown = whole.children;
    }
    squarify(shown.map((node) => node.tokens), box).forEach((place, at) => parent.append(this.tile([...path, shown[at]], place)));
  }

  tile(path, { x, y, width, height }) {
    const node = path.at(-1);
    const [innerWidth, innerHeight] = [Math.max(width - GAP, 1), Math.max(height - GAP, 1)];
    const depth = path.length - this.view.length;
    const open = node.children.length > 0 && !node.rest && depth < 3 && width > 110 && height > 72;
    const tile = make("div", `tile ${node.colour}`, width > 22 && height > 22 && flag(open ? node.own[0]?.severity : node.worst));
    for (const [name, on] of Object.entries({ open, rest: node.rest, movable: node.movable && !open })) tile.classList.toggle(name, Boolean(on));
    Object.assign(tile.style, { left: `${x}px`, top: `${y}px`, width: `${innerWidth}px`, height: `${innerHeight}px` });
    if (width > 52 && height > 24) {
      const line = open || height < 58;
      const roomy = !line || width > 120;
      tile.append(make("div", line ? "label line" : "label", make("b", "", node.name), roomy && make("span", "", figure(node.tokens)), roomy && change(node)));
    }
    if (open) this.lay(tile, path, { x: GAP + 1, y: HEADER, width: innerWidth - GAP - 2, height: innerHeight - HEADER - 1 });
    tile.node = node;
    tile.onclick = (event) => { event.stopPropagation(); this.open(path, true); };
    tile.onmousemove = (event) => { event.stopPropagation(); this.describe(path); };
    return tile;
  }

  light(path) {
    for (const tile of this.tiles.querySelectorAll(".tile")) tile.classList.toggle("lit", tile.node === path.at(-1));
    for (const row of this.parts.children) row.classList.toggle("lit", path.includes(row.node));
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
