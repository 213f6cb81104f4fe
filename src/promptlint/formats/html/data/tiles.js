// Draws a node's children as a treemap, with their own children inside where there is room.
const GAP = 3; // pixels, as are the next two
const HEADER = 23;
const LEGIBLE_AREA = 2400;
const MOST_TILES = 48;
const MOST_LEVELS = 3;
const SMALLEST_TILE = 1 / 200; // of the largest

function drawTiles(element, path) {
  const { width, height } = element.getBoundingClientRect();
  const { children } = path.at(-1);
  const shown = children.slice(0, MOST_TILES).filter((node) => node.tokens > SMALLEST_TILE * children[0].tokens);
  fill(element, layTiles(path, shown.length, { x: 0, y: 0, width: width + GAP, height: height + GAP }, 1));
}

// The children after the first `count` share one tile, which can be opened like any other.
function layTiles(path, count, box, level) {
  const { children, tokens } = path.at(-1);
  const small = children.slice(count);
  const all = [...children.slice(0, count), ...(small.length > 1 ? [bundle(small)] : small)];
  all.sort((a, b) => b.tokens - a.tokens);
  const tiles = [];
  if (all[0]?.isBundle) { // the largest, but the least to read first: it gets the right-hand side
    const width = (box.width * all[0].tokens) / tokens;
    box = { ...box, width: box.width - width };
    tiles.push(makeTile([...path, all.shift()], { ...box, x: box.x + box.width, width }, level));
  }
  const places = squarify(all.map((node) => node.tokens), box);
  return [...tiles, ...places.map((place, at) => makeTile([...path, all[at]], place, level))];
}

function makeTile(path, place, level) {
  const node = path.at(-1);
  const width = Math.max(place.width - GAP, 1);
  const height = Math.max(place.height - GAP, 1);
  const inside = { x: GAP + 1, y: HEADER, width: width - GAP - 2, height: height - HEADER - 1 };
  const legible = node.children.filter((child) => inside.width * inside.height * child.tokens > LEGIBLE_AREA * node.tokens);
  const isOpen = legible.length > 0 && !node.isBundle && level < MOST_LEVELS && width > 130 && height > 90;
  const flag = width > 20 && height > 20 && makeFlag(isOpen ? node.findings[0]?.severity : node.worst);
  const tile = make("div", `tile ${node.colour}`, flag, makeLabel(node, width, height, isOpen));
  tile.classList.toggle("open", isOpen);
  tile.classList.toggle("rest", Boolean(node.isBundle));
  tile.classList.toggle("movable", isMovable(path) && !isOpen);
  Object.assign(tile.style, { left: `${place.x}px`, top: `${place.y}px`, width: `${width}px`, height: `${height}px` });
  if (isOpen) tile.append(...layTiles(path, legible.length, inside, level + 1));
  return Object.assign(tile, { path, title: `${node.name}: ${tokensOf(node)} tokens` });
}

// A narrow tile is labelled from top to bottom, a low one on one line, and a tiny one not at all.
function makeLabel(node, width, height, isOpen) {
  const isUpright = width < 56;
  const [along, across] = isUpright ? [height, width] : [width, height];
  if (along < (isUpright ? 110 : 56) || across <= 20) return null;
  const isLine = isOpen || isUpright || across < 42;
  const label = make("div", "label", make("b", "", node.name));
  label.classList.toggle("line", isLine);
  label.classList.toggle("short", !isLine && across < 58);
  label.classList.toggle("upright", isUpright);
  if (isLine && along <= (node.change ? 190 : 130)) return label;
  const hasParts = !isLine && along > 190 && !node.isBundle && node.children.length > 1;
  label.append(make("span", "", tokensOf(node), hasParts && ` in ${figure(node.children.length)} parts`), makeChange(node) ?? "");
  return label;
}
