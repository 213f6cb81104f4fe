// Shows the findings of the chosen context, or all of them.
const FIRST_FINDINGS = 12;
const findingItems = data.findings.map((_, number) => byId(`finding-${number}`));
let areFindingsUnfolded = false;

function setUpFindings() {
  for (const pre of document.querySelectorAll("#findings pre")) pre.after(makeCopyButton(pre));
  document.querySelector(".summary a")?.addEventListener("click", (event) => {
    event.preventDefault();
    go({ findings: "all" });
    byId("findings").scrollIntoView();
    document.querySelector("#findings li")?.focus({ preventScroll: true });
  });
}

// `marked` is the item that a link leads to, if any.
function showFindings(view, wantsAll, marked) {
  if (!findingItems.length) return;
  const own = new Set(view?.findings);
  const concerning = new Set(findingItems.filter((_, number) => !view || data.findings[number].general || own.has(number)));
  for (const item of findingItems) {
    item.hidden = !wantsAll && !concerning.has(item) && item !== marked;
    item.classList.toggle("marked", item === marked);
  }
  for (const list of document.querySelectorAll("#findings ul")) {
    const shown = [...list.children].filter((item) => !item.hidden);
    const details = list.closest("details");
    (details ?? list).hidden = !shown.length;
    if (details) details.querySelector("summary span").textContent = figure(shown.length);
    else foldFindings(shown.slice(FIRST_FINDINGS), marked);
  }
  showFindingsScope(view, wantsAll, concerning);
}

function foldFindings(rest, marked) {
  const more = byId("more-findings");
  areFindingsUnfolded ||= rest.includes(marked);
  for (const item of rest) item.hidden = !areFindingsUnfolded;
  more.hidden = areFindingsUnfolded || !rest.length;
  more.textContent = `Show ${figure(rest.length)} more`;
  more.onclick = () => {
    areFindingsUnfolded = true;
    showAddress();
    rest[0].focus();
  };
}

// An error of another context still fails the run, so it is never hidden without a word.
function showFindingsScope(view, wantsAll, concerning) {
  const count = concerning.size;
  const scope = byId("findings-scope");
  scope.hidden = count === findingItems.length;
  if (scope.hidden) return;
  const [text, button] = scope.children;
  const all = figure(findingItems.length);
  const errors = findingItems.filter((item, number) => data.findings[number].fails && !concerning.has(item)).length;
  const elsewhere = errors && make("b", "error", ` ${figure(errors)} ${errors > 1 ? "errors" : "error"} elsewhere.`);
  fill(text, wantsAll ? [`All ${all}.`] : [`${count ? figure(count) : "None"} of ${all} for ${view.name}.`, elsewhere]);
  button.textContent = wantsAll ? `Show only those for ${view.name}` : "Show all";
  button.onclick = () => go({ findings: wantsAll ? [] : "all" });
}

function revealFinding(number) {
  const item = findingItems[number];
  item.closest("details")?.setAttribute("open", "");
  item.focus({ preventScroll: true });
  item.scrollIntoView({ block: "center" });
}
