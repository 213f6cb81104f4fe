// Starts the page. Every change of view goes through the URL, so that Back, a reload and a shared link all work.
const explorers = {
  always: new Explorer("always", "Sent before anyone types a word. Only this counts toward the budget. Choose a part for advice."),
  later: new Explorer("later", "Sent when a task or a file calls for it. Drawn to its own scale."),
};
let shownView;
let shownHash;

function go(changes, { replace = false } = {}) {
  const hash = addressWith({ context: shownView?.name ?? [], ...changes });
  if (replace) location.replace(hash);
  else location.hash = hash;
  showAddress();
}

function showAddress() {
  const address = readAddress();
  const view = data.views.find(({ name }) => name === address.get("context")) ?? data.views[0];
  const isNew = view !== shownView;
  [shownView, shownHash] = [view, location.hash];
  showContexts(view, address.get("filter") ?? "");
  showFindings(view, address.get("findings") === "all", findingItems[findingInAddress()]);
  if (!view) return;
  if (isNew) showView(view);
  for (const [key, explorer] of Object.entries(explorers)) explorer.show(readPath(nodes[view[key]], address.getAll(key)));
}

function showView(view) {
  byId("map").hidden = false;
  byId("map-title").textContent = view.title;
  byId("map-facts").textContent = view.facts;
  byId("uncounted").hidden = !view.uncounted.length;
  fill(document.querySelector("#uncounted ul"), view.uncounted.map((name) => make("li", "", name)));
  byId("later").style.setProperty("--ratio", nodes[view.later].tokens / (nodes[view.always].tokens || 1));
  showRanking(view);
}

function findingInAddress() {
  return Number.parseInt(readAddress().get("finding"), 10);
}

// After a load, Back or Forward. `go` has shown its own change already.
function followAddress() {
  if (location.hash === shownHash) return;
  showAddress();
  if (findingItems[findingInAddress()]) revealFinding(findingInAddress());
}

function switchTheme() {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

Object.assign(byId("theme"), { hidden: false, onclick: switchTheme });
setUpContexts();
setUpFindings();
followAddress();
addEventListener("hashchange", followAddress);
