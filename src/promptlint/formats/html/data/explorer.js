// A treemap, beside it a list of the same parts for the keyboard and screen readers, and below both the advice.
const ROW = 27.5; // pixels

class Explorer {
  constructor(id, hint) {
    this.id = id;
    this.hint = hint;
    this.box = byId(id);
    this.crumbs = this.box.querySelector("nav");
    this.tiles = this.box.querySelector(".tiles");
    this.parts = this.box.querySelector(".parts");
    this.detail = this.box.querySelector(".detail");
    this.box.onkeydown = (event) => this.press(event);
    for (const area of [this.tiles, this.parts]) {
      const pathOf = (event) => event.target.closest(".tile, .part")?.path;
      area.onclick = (event) => pathOf(event) && this.open(pathOf(event));
      area.onmouseover = (event) => this.light(pathOf(event) ?? this.path);
      area.onmouseleave = () => this.light(this.path);
    }
    new ResizeObserver(() => this.path && this.draw()).observe(this.tiles);
  }

  // A leaf has no inside, so it is shown among its siblings.
  get view() {
    return this.path.length > 1 && !this.path.at(-1).children.length ? this.path.slice(0, -1) : this.path;
  }

  // The row of `node` takes the keyboard. Failing that the first row does, and the advice stays on what was opened.
  open(path, node = path.at(-1)) {
    go({ [this.id]: writePath(path) });
    const row = [...this.parts.children].find((each) => each.path.at(-1) === node);
    this.focus(row ?? this.parts.firstChild);
    if (row) this.describe(row.path);
  }

  show(path) {
    const before = this.path && this.view.at(-1);
    const scrolled = this.parts.scrollTop;
    const hadFocus = this.box.contains(document.activeElement);
    this.path = path;
    const view = this.view;
    this.box.hidden = !path[0].tokens;
    this.box.classList.toggle("deep", view.length > 1);
    fill(this.crumbs, view.map((node, depth) => {
      const label = depth ? node.name : `${tokensOf(node)} tokens`;
      return makeButton("", label, () => this.open(view.slice(0, depth + 1), view[depth + 1]));
    }));
    fill(this.parts, this.listParts().map((below) => this.makePart([...view, ...below])));
    this.parts.scrollTop = before === view.at(-1) ? scrolled : 0;
    const row = this.parts.querySelector("[aria-current]") ?? this.parts.firstChild;
    if (row) row.tabIndex = 0;
    if (hadFocus) this.focus(row);
    this.draw();
    this.describe(path);
  }

  focus(row) {
    if (!row) return;
    for (const other of this.parts.children) other.tabIndex = other === row ? 0 : -1;
    row.focus({ preventScroll: true });
    const top = row.offsetTop - this.parts.scrollTop;
    const below = top + row.offsetHeight - this.parts.clientHeight;
    this.parts.scrollTop += top < 0 ? top : Math.max(below, 0);
  }

  // The children, and as many grandchildren as there is room for beside the map: those that changed, then the largest.
  listParts() {
    const { children } = this.view.at(-1);
    const room = Math.max(Math.floor(this.tiles.clientHeight / ROW) - children.length, 0);
    const inner = children.flatMap((child) => child.children.map((node) => [child, node]));
    const chosen = inner.toSorted(([, a], [, b]) => Math.abs(b.change) - Math.abs(a.change) || b.tokens - a.tokens).slice(0, room);
    const rows = inner.filter((pair) => chosen.includes(pair));
    return children.flatMap((child) => [[child], ...rows.filter(([parent]) => parent === child)]);
  }

  makePart(path) {
    const node = path.at(-1);
    const row = make("button", path.length > this.view.length + 1 ? "part inner" : "part",
      make("i", `swatch ${node.colour}${isMovable(path) ? " movable" : ""}`),
      make("span", "name", node.name),
      makeFlag(node.worst),
      makeChange(node),
      make("span", "number", tokensOf(node)),
      make("span", "number quiet share", share(node.tokens, path[0].tokens)));
    if (node === this.path.at(-1)) row.setAttribute("aria-current", "true");
    return Object.assign(row, { path, tabIndex: -1, title: node.name });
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
      this.focus(next);
      this.describe(next.path);
    } else {
      return;
    }
    event.preventDefault();
  }

  draw() {
    drawTiles(this.tiles, this.view);
    this.light(this.path);
  }

  light(path) {
    for (const each of this.box.querySelectorAll(".tile, .part")) each.classList.toggle("lit", each.path.at(-1) === path.at(-1));
  }

  // Hovering does not call this, or the advice would change on the mouse's way to its command.
  describe(path) {
    const node = path.at(-1);
    this.light(path);
    if (path.length === 1) return fill(this.detail, [this.hint]);
    const about = make("p", "about",
      make("b", "", node.name),
      make("span", "", `${tokensOf(node)} tokens, ${share(node.tokens, path[0].tokens)} of the total`),
      makeChange(node),
      node.place && make("code", "", node.place));
    fill(this.detail, [about, node.note && make("p", "", node.note), ...makeAdvice(path)]);
  }
}
