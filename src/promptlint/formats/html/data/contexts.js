// The table of contexts: choosing one, the filter, and folding a long group.
const FIRST_ROWS = 4; // of a group that has more than twice as many
const contextRows = [...document.querySelectorAll("tr[data-view]")];
const contextGroups = [...document.querySelectorAll("#contexts tbody")];
const filter = byId("filter");

function setUpContexts() {
  for (const row of contextRows) {
    row.onclick = (event) => {
      event.preventDefault();
      go({ context: data.views[row.dataset.view].name, always: [], later: [], findings: [] });
      if (event.target.closest("a")) byId("map").focus();
    };
  }
  for (const group of contextGroups) addUnfoldRow(group);
  if (!filter) return;
  filter.hidden = false;
  filter.oninput = () => go({ filter: filter.value || [] }, { replace: true });
}

function addUnfoldRow(group) {
  const rows = [...group.querySelectorAll("[data-view]")];
  if (rows.length <= 2 * FIRST_ROWS) return;
  const button = makeButton("link", `Show all ${figure(rows.length)}`, () => {
    group.querySelector(".unfold").remove();
    showAddress();
    rows[FIRST_ROWS].querySelector("a").focus();
  });
  group.append(make("tr", "unfold", Object.assign(make("td", "", button), { colSpan: rows[0].cells.length })));
}

function showContexts(view, typed) {
  const wanted = filter ? typed.trim().toLowerCase() : "";
  for (const row of contextRows) row.classList.toggle("chosen", data.views[row.dataset.view] === view);
  for (const group of contextGroups) filterGroup(group, wanted);
  if (!filter) return;
  if (filter.value !== typed) filter.value = typed;
  const count = contextRows.filter((row) => !row.hidden).length;
  const matches = count ? `${figure(count)} of ${figure(contextRows.length)} contexts match.` : `No context matches “${typed.trim()}”.`;
  byId("matches").textContent = wanted ? matches : "";
  document.querySelector("#contexts .scroll").hidden = !count;
}

function filterGroup(group, wanted) {
  const rows = [...group.querySelectorAll("[data-view]")];
  const unfold = group.querySelector(".unfold");
  rows.forEach((row, at) => {
    const isFolded = Boolean(unfold) && at >= FIRST_ROWS && !row.classList.contains("chosen");
    row.hidden = wanted ? !row.cells[0].textContent.toLowerCase().includes(wanted) : isFolded;
  });
  if (unfold) unfold.hidden = Boolean(wanted);
  group.hidden = rows.every((row) => row.hidden);
}
