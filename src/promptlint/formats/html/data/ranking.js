// Ranks the sections of all the files that a context always loads. No text is in it twice.
const FIRST_RANKED = 6;
const MOST_RANKED = 50;

// The paths of a text's outermost sections. A file that moves whole, or has no sections, is one entry.
function listSections(path) {
  const node = path.at(-1);
  if (node.role !== "text") return node.children.flatMap((child) => listSections([...path, child]));
  if (isMovable(path) || !node.children.length) return [path];
  return node.children.filter((child) => child.role === "section").flatMap((child) => splitSection([...path, child]));
}

// A section that stays gives way to its parts if most of it can move.
function splitSection(path) {
  const node = path.at(-1);
  const moving = node.children.filter((child) => isMovable([child])).reduce((sum, child) => sum + child.tokens, 0);
  return !isMovable(path) && 2 * moving > node.tokens ? node.children.map((child) => [...path, child]) : [path];
}

function showRanking(view, count = FIRST_RANKED) {
  const section = byId("ranking");
  const advised = listSections([nodes[view.always]]).filter((path) => path.some((node) => node.step));
  const ranked = advised.sort((a, b) => b.at(-1).tokens - a.at(-1).tokens).slice(0, MOST_RANKED);
  section.hidden = !ranked.length;
  byId("ranking-title").textContent = `Costliest sections of ${view.name}`;
  const list = fill(section.querySelector("ol"), ranked.slice(0, count).map(makeRanked));
  const more = section.querySelector(".more");
  more.hidden = ranked.length <= count;
  more.textContent = `Show ${ranked.length - count} more`;
  more.onclick = () => {
    showRanking(view, MOST_RANKED);
    list.children[count].querySelector("button").focus();
  };
}

function makeRanked(path) {
  const node = path.at(-1);
  const name = makeButton("link name", node.name, () => {
    explorers.always.open(path);
    byId("always").scrollIntoView();
  });
  const about = make("p", "about", name, makeChange(node), make("code", "quiet", node.place));
  return make("li", "", make("b", "tokens", tokensOf(node)), make("div", "advice", about, ...makeAdvice(path)));
}
