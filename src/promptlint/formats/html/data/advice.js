// Says what to do about the last node of a path: move it, keep it, or see the finding that covers it.
const VERDICTS = { move: "Move", review: "Review", keep: "Keep" };

function makeAdvice(path) {
  const node = path.at(-1);
  const above = node.role === "section" ? path.slice(0, -1) : [];
  const links = node.links.map(makeFindingLink);
  return [...makeStep(node, above), links.length && make("p", "links", links.length > 1 ? "Findings:" : "Finding:", ...links)];
}

// A section goes with what moves around it, unless it can move by itself. One with no step has that of its parent.
function makeStep(node, above) {
  const moving = above.find((parent) => parent.step?.verdict === "move");
  const owner = node.step?.verdict === "move" ? node : (moving ?? [...above, node].findLast((each) => each.step));
  if (!owner) return [node.role && make("p", "", explainNoStep(node))];
  const { verdict, advice, command } = owner.step;
  const whose = owner !== node && `with ${owner.name}: `;
  return [make("p", "", make("b", `verdict ${verdict}`, VERDICTS[verdict]), " ", whose, advice), command && makeCommand(command)];
}

function explainNoStep(node) {
  if (node.colour === "later") return "It already loads only when needed.";
  return node.children.length ? "Choose a section to see whether it can move." : "Only a file's larger sections get advice: moving a small one saves little.";
}

function makeFindingLink(number) {
  const { rule, severity } = data.findings[number];
  const link = make("a", severity, rule);
  link.href = addressWith({ finding: number });
  link.onclick = (event) => {
    event.preventDefault();
    go({ finding: number });
    revealFinding(number);
  };
  return link;
}
